# build, test and image need only Go. The other targets install their tools with micromamba.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/turnmesh
IMAGE ?= turnmesh:latest
ARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=

LINTERS := $(CACHE)/buf-1.66.0+golangci-lint-2.12.2
KUBERNETES := $(CACHE)/kubernetes-1.34.3
JAEGER := $(CACHE)/jaeger-1.75.0
MICROMAMBA := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix

.PHONY: build test lint generate check-generated

build:
	CGO_ENABLED=0 go build -trimpath -o bin/turnmesh ./cmd/turnmesh

test:
	go test $(TESTFLAGS) ./...

lint: $(LINTERS)/bin/buf
	go vet ./...
	go mod tidy -diff
	$(LINTERS)/bin/buf lint
	$(LINTERS)/bin/buf format --diff --exit-code
	$(LINTERS)/bin/golangci-lint run ./...

generate: $(LINTERS)/bin/buf
	$(LINTERS)/bin/buf generate

check-generated: $(LINTERS)/bin/buf
	fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && \
	$(LINTERS)/bin/buf generate --output "$$fresh" && diff -r "$$fresh/pkg/api" pkg/api

$(LINTERS)/bin/buf:
	$(MICROMAMBA) $(LINTERS) buf=1.66.0 golangci-lint=2.12.2

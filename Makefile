# build, test and image need only Go. The other targets install their tools with micromamba.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/turnmesh
IMAGE ?= turnmesh:latest
ARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=

LINTERS := $(CACHE)/buf-1.66.0+golangci-lint-2.12.2
KUBERNETES := $(CACHE)/kubernetes-1.34.3
JAEGER := $(CACHE)/jaeger-1.75.0
MICROMAMBA := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix

.PHONY: build test lint generate check-generated test-page test-k8s test-long image test-image credentials jaeger test-jaeger

build:
	go build -o bin/turnmesh ./cmd/turnmesh

test:
	go test $(TESTFLAGS) ./...

# Type-checks and lints the page of `turnmesh view`, and drives it in Chromium. It needs Node 20 and chromium.
test-page: build
	cd pkg/view/page && npm ci --no-audit --no-fund && npm run check && npm test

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

# Applies deploy/k8s to a real API server on loopback.
test-k8s: $(KUBERNETES)/bin/kubectl
	TURNMESH_KUBERNETES=$(KUBERNETES)/bin go test $(TESTFLAGS) -count=1 -run TestAPIServer ./internal/e2e

# The reliability figures of docs/benchmarks.md: about an hour, on an otherwise idle machine.
test-long:
	TURNMESH_LONG=1 go test -count=1 -v -timeout 2h -run 'TestLong$(ONLY)' ./internal/e2e

# Writes dist/image.tar, for docker load, ctr images import, kind load image-archive or crane push.
image:
	CGO_ENABLED=0 GOOS=linux GOARCH=$(ARCH) go build -trimpath -ldflags='-s -w' -o dist/linux-$(ARCH)/turnmesh ./cmd/turnmesh
	go run -C tools/image . -binary "$(CURDIR)/dist/linux-$(ARCH)/turnmesh" -arch $(ARCH) -tag $(IMAGE) -out "$(CURDIR)/dist/image.tar"

# Needs root and runc.
test-image: image
	TURNMESH_IMAGE="$(CURDIR)/dist/image.tar" go test -count=1 -v -run TestImage ./internal/e2e

credentials:
	go run ./cmd/turnmesh credentials deploy/k8s/credentials

jaeger: $(JAEGER)/jaeger $(JAEGER)/ui/index.html
	JAEGER_UI=$(JAEGER)/ui $(JAEGER)/jaeger --config deploy/k8s/jaeger-config.yaml

test-jaeger: $(JAEGER)/jaeger
	TURNMESH_JAEGER=$(JAEGER)/jaeger go test -count=1 -v -run TestJaeger ./internal/e2e

$(LINTERS)/bin/buf:
	$(MICROMAMBA) $(LINTERS) buf=1.66.0 golangci-lint=2.12.2

$(KUBERNETES)/bin/kubectl:
	$(MICROMAMBA) $(KUBERNETES) kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16

$(JAEGER)/jaeger:
	go build -C tools/jaeger -o $@ github.com/jaegertracing/jaeger/cmd/jaeger

$(JAEGER)/ui/index.html:
	$(MICROMAMBA) $(JAEGER)/old jaeger-query=1.31.0
	tools/jaeger/save-ui $(JAEGER)/old/bin/jaeger-query $(JAEGER)/ui

# build, test and image need only Go, and dist also git, tar and zip. The other targets install their tools with micromamba.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/turnmesh
IMAGE ?= turnmesh:latest
ARCH ?= $(shell go env GOARCH)
TESTFLAGS ?=
LENGTH ?= 1
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

LINTERS := $(CACHE)/buf-1.66.0+golangci-lint-2.12.2
KUBERNETES := $(CACHE)/kubernetes-1.34.3
GRPC := $(CACHE)/grpc-1.78.1
JAEGER := $(CACHE)/jaeger-1.75.0
MICROMAMBA := micromamba create --yes --quiet --override-channels --channel conda-forge --prefix

.PHONY: build test lint generate check-generated test-page test-k8s test-long image test-image credentials jaeger test-jaeger
.PHONY: dist clients test-clients test-install

build:
	go build -o bin/turnmesh ./cmd/turnmesh

test:
	go test $(TESTFLAGS) ./...

# Type-checks and lints the page of `turnmesh view`, and drives it in Chromium. It needs Node 20 and chromium.
test-page: build
	cd pkg/view/page && npm ci --no-audit --no-fund && npm run check && npm test

# Writes an archive for each platform to dist/.
dist:
	tools/dist $(PLATFORMS)

# Installs from an archive and with go install, outside the checkout.
test-install:
	TURNMESH_INSTALL=1 go test $(TESTFLAGS) -count=1 -run TestInstall ./internal/e2e

# Generates the clients in other languages. It needs Node 20.
clients: export PATH := $(CURDIR)/examples/node_modules/.bin:$(PATH)
clients: $(LINTERS)/bin/buf $(GRPC)/bin/protoc examples/node_modules
	$(LINTERS)/bin/buf generate --template clients/typescript.yaml --output examples/typescript
	PATH="$(GRPC)/bin:$$PATH" $(LINTERS)/bin/buf generate --template clients/python.yaml --output examples/python
	PATH="$(GRPC)/bin:$$PATH" $(LINTERS)/bin/buf generate --template clients/csharp.yaml --output dist/csharp
	PATH="$(GRPC)/bin:$$PATH" $(LINTERS)/bin/buf generate --template clients/cpp.yaml --output dist/cpp

# Runs the examples and the docs' grpcurl lines against a real server, and plays the browser page in Chromium.
test-clients: build clients
	cd examples && npm run build && npm run check && npm test
	TURNMESH_GRPC=$(GRPC)/bin TURNMESH_BINARY="$(CURDIR)/bin/turnmesh" go test $(TESTFLAGS) -count=1 -run TestClients ./internal/e2e

examples/node_modules: examples/package-lock.json
	cd examples && npm ci --no-audit --no-fund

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
	TURNMESH_LONG=$(LENGTH) go test -count=1 -v -timeout 2h -run 'TestLong$(ONLY)' ./internal/e2e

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

$(GRPC)/bin/protoc:
	$(MICROMAMBA) $(GRPC) grpcio=1.78.1 grpcio-tools=1.78.1 protobuf=6.33.5 pyyaml grpcurl=1.9.3

$(KUBERNETES)/bin/kubectl:
	$(MICROMAMBA) $(KUBERNETES) kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16

$(JAEGER)/jaeger:
	go build -C tools/jaeger -o $@ github.com/jaegertracing/jaeger/cmd/jaeger

$(JAEGER)/ui/index.html:
	$(MICROMAMBA) $(JAEGER)/old jaeger-query=1.31.0
	tools/jaeger/save-ui $(JAEGER)/old/bin/jaeger-query $(JAEGER)/ui

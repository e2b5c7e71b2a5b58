version: v2
clean: true
plugins:
  - local: [go, tool, -modfile=tools/go.mod, protoc-gen-go]
    out: pkg/api
    opt: module=github.com/turnmesh/turnmesh/pkg/api
  - local: [go, tool, -modfile=tools/go.mod, protoc-gen-go-grpc]
    out: pkg/api
    opt: module=github.com/turnmesh/turnmesh/pkg/api
  - local: [go, tool, -modfile=tools/go.mod, protoc-gen-go-vtproto]
    out: pkg/api
    opt:
      - module=github.com/turnmesh/turnmesh/pkg/api
      - features=marshal+unmarshal+size+pool
      - pool=github.com/turnmesh/turnmesh/pkg/api.Turn
      - pool=github.com/turnmesh/turnmesh/pkg/api.Observation

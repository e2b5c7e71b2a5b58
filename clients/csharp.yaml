version: v2
clean: true
plugins:
  - protoc_builtin: csharp
    out: gen
  - local: grpc_csharp_plugin
    out: gen

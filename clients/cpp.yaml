version: v2
clean: true
plugins:
  - protoc_builtin: cpp
    out: gen
  - local: grpc_cpp_plugin
    out: gen

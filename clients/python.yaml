version: v2
clean: true
plugins:
  - protoc_builtin: python
    out: gen
  - protoc_builtin: pyi
    out: gen
  - local: grpc_python_plugin
    out: gen

# Jaeger for "make jaeger", Compose and Kubernetes alike. It listens on loopback unless told otherwise.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: ${env:OTLP_HOST:-127.0.0.1}:${env:OTLP_GRPC_PORT:-4317}
      http:
        endpoint: ${env:OTLP_HOST:-127.0.0.1}:${env:OTLP_HTTP_PORT:-4318}

exporters:
  jaeger_storage_exporter:
    trace_storage: recent

extensions:
  jaeger_storage:
    backends:
      recent:
        memory:
          max_traces: 20000
  jaeger_query:
    storage:
      traces: recent
    enable_tracing: false
    ui:
      assets_path: ${env:JAEGER_UI:-}
    http:
      endpoint: ${env:JAEGER_UI_HOST:-127.0.0.1}:${env:JAEGER_UI_PORT:-16686}
    grpc:
      endpoint: 127.0.0.1:${env:JAEGER_GRPC_PORT:-16685}

service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics:
      level: none

# The four services and Jaeger on a laptop:
#
#   make image && docker load -i dist/image.tar && docker compose -f deploy/compose.yaml up
#
# The services talk in plain text on Compose's own network, and only loopback ports are published.
name: turnmesh

x-service: &service
  image: turnmesh:latest
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 15s
  environment:
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

services:
  gateway:
    <<: *service
    command: [serve, gateway, "--listen=:7400", --insecure, "--pathing=pathing:7400", "--battle=battle:7400", "--planner=planner:7400"]
    ports: ["127.0.0.1:7400:7400"]
  pathing:
    <<: *service
    command: [serve, pathing, "--listen=:7400", --insecure]
  battle:
    <<: *service
    command: [serve, battle, "--listen=:7400", --insecure]
  planner:
    <<: *service
    command: [serve, planner, "--listen=:7400", --insecure]
  jaeger:
    image: jaegertracing/jaeger:2.12.0
    command: [--config=/etc/jaeger/config.yaml]
    environment: {OTLP_HOST: 0.0.0.0, JAEGER_UI_HOST: 0.0.0.0}
    volumes: ["./k8s/jaeger-config.yaml:/etc/jaeger/config.yaml:ro"]
    ports: ["127.0.0.1:16686:16686"]

# Run "make credentials" first. docs/operations.md says how to build and name the image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnmesh

images:
  - name: turnmesh
    newName: turnmesh
    newTag: latest

labels:
  - pairs: {app.kubernetes.io/part-of: turnmesh}

resources:
  - namespace.yaml
  - gateway.yaml
  - pathing.yaml
  - battle.yaml
  - planner.yaml
  - jaeger.yaml
  - network.yaml

patches:
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: "app.kubernetes.io/component in (gateway, engine)"}

configMapGenerator:
  - name: jaeger
    files: [config.yaml=jaeger-config.yaml]

# The authority's key stays out of the cluster.
secretGenerator:
  - name: gateway
    files: [credentials/ca.crt, tls.crt=credentials/gateway.crt, tls.key=credentials/gateway.key, credentials/token]
  - name: pathing
    files: [credentials/ca.crt, tls.crt=credentials/pathing.crt, tls.key=credentials/pathing.key]
  - name: battle
    files: [credentials/ca.crt, tls.crt=credentials/battle.crt, tls.key=credentials/battle.key]
  - name: planner
    files: [credentials/ca.crt, tls.crt=credentials/planner.crt, tls.key=credentials/planner.key]

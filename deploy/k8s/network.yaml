# Nothing passes but what a policy below allows.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# Game servers, in any namespace, call the gateway if their pods carry the label turnmesh-client=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {turnmesh-client: "true"}
      ports: [{port: 7400}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: engine}
      ports: [{port: 7400}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: engines
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: engine}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: gateway}
      ports: [{port: 7400}]
---
# All four look up names and send traces, and are scraped from the namespace "monitoring".
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: every-service
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [gateway, engine]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 7490}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: tracing}
      ports: [{port: 4317}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jaeger
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: tracing}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: {}
      ports: [{port: 4317}]

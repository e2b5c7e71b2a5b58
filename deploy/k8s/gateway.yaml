apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/name: gateway, app.kubernetes.io/component: gateway}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway, app.kubernetes.io/component: gateway}
    spec:
      containers:
        - name: turnmesh
          args:
            - serve
            - gateway
            - --listen=:7400
            - --tls-cert=/credentials/tls.crt
            - --tls-key=/credentials/tls.key
            - --token-file=/credentials/token
            - --engine-ca=/credentials/ca.crt
            - --pathing=pathing:7400
            - --battle=battle:7400
            - --planner=planner:7400
            - --monitor=:7490
            - --insecure-monitor
            - --drain-delay=5s
            - --drain-time=15s
            - --log-json
          resources:
            requests: {cpu: 500m}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gateway}
      volumes:
        - name: credentials
          secret: {secretName: gateway, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None # the name resolves to every ready pod, and callers spread their calls
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: grpc, port: 7400, targetPort: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}

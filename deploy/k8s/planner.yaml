apiVersion: apps/v1
kind: Deployment
metadata:
  name: planner
  labels: {app.kubernetes.io/name: planner, app.kubernetes.io/component: engine}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: planner}
  template:
    metadata:
      labels: {app.kubernetes.io/name: planner, app.kubernetes.io/component: engine}
    spec:
      containers:
        - name: turnmesh
          args:
            - serve
            - planner
            - --listen=:7400
            - --tls-cert=/credentials/tls.crt
            - --tls-key=/credentials/tls.key
            - --client-ca=/credentials/ca.crt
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
            matchLabels: {app.kubernetes.io/name: planner}
      volumes:
        - name: credentials
          secret: {secretName: planner, defaultMode: 0440}
---
apiVersion: v1
kind: Service
metadata:
  name: planner
spec:
  clusterIP: None # the name resolves to every ready pod, and callers spread their calls
  selector: {app.kubernetes.io/name: planner}
  ports:
    - {name: grpc, port: 7400, targetPort: grpc}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: planner
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: planner}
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
  name: planner
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: planner}

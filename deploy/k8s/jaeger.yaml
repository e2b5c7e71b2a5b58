# Traces are kept in memory. The UI listens on the pod's loopback: reach it with kubectl port-forward.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jaeger
  labels: {app.kubernetes.io/name: jaeger, app.kubernetes.io/component: tracing}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: jaeger}
  template:
    metadata:
      labels: {app.kubernetes.io/name: jaeger, app.kubernetes.io/component: tracing}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: jaeger
          image: jaegertracing/jaeger:2.12.0
          args: [--config=/etc/jaeger/config.yaml]
          env:
            - {name: OTLP_HOST, value: 0.0.0.0}
          ports:
            - {name: otlp, containerPort: 4317}
          readinessProbe:
            tcpSocket: {port: otlp}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/jaeger, readOnly: true}
      volumes:
        - name: config
          configMap: {name: jaeger}
---
apiVersion: v1
kind: Service
metadata:
  name: jaeger
spec:
  selector: {app.kubernetes.io/name: jaeger}
  ports:
    - {name: otlp, port: 4317, targetPort: otlp}

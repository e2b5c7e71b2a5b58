apiVersion: v1
kind: Namespace
metadata:
  name: turnmesh
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted

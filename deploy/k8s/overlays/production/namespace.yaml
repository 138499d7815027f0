apiVersion: v1
kind: Namespace
metadata:
  name: matchwire
  labels:
    pod-security.kubernetes.io/enforce: restricted

# The metric comes through deploy/monitoring/prometheus-adapter.yml.
# Replicas beyond MATCHWIRE_PARTITIONS would idle. Each change pauses the stage for a moment.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchwire-transform
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: matchwire-transform}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: External
      external:
        metric:
          name: matchwire_lag_records
          selector:
            matchLabels: {stage: transform}
        target: {type: AverageValue, averageValue: "500"}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown: {stabilizationWindowSeconds: 900}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchwire-sink
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: matchwire-sink}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: External
      external:
        metric:
          name: matchwire_lag_records
          selector:
            matchLabels: {stage: sink}
        target: {type: AverageValue, averageValue: "20000"}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown: {stabilizationWindowSeconds: 900}

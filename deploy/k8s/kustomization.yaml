# An overlay names the image and Kafka. The Secret is made apart: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - settings.yaml
  - rules-api.yaml
  - ingest.yaml
  - transform.yaml
  - sink.yaml
labels:
  - pairs:
      app.kubernetes.io/part-of: matchwire
    includeTemplates: true

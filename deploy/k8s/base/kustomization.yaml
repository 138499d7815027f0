# An overlay names the image and Kafka. The Secrets are made apart: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rules-api.yaml
  - ingest.yaml
  - transform.yaml
  - sink.yaml
  - conciliate.yaml
  - notify.yaml
  - autoscaling.yaml
  - network.yaml
configMapGenerator:
  - {name: matchwire, envs: [settings.env]}
labels:
  - pairs:
      app.kubernetes.io/part-of: matchwire
    includeTemplates: true

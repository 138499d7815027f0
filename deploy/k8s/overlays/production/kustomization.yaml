# Replace each example.com here, in settings.env and in gateway.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: matchwire
resources:
  - ../../base
  - namespace.yaml
  - gateway.yaml
images:
  - {name: matchwire, newName: example.com/matchwire, newTag: 0.1.0}
configMapGenerator:
  - {name: matchwire, behavior: merge, envs: [settings.env]}

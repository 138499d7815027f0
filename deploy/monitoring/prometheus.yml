# Scrapes every replica in a Kubernetes cluster. The key file holds MATCHWIRE_SERVICE_KEY.
rule_files: [alerts.yml]
scrape_configs:
  - job_name: matchwire
    scrape_interval: 15s
    authorization: {credentials_file: /etc/prometheus/matchwire-service-key}
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [matchwire]}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: http, action: keep}
      - {source_labels: [__meta_kubernetes_pod_container_name], target_label: service}
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}

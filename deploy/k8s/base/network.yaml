# What no policy here allows is refused, in both directions.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: matchwire}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {matchwire/monitoring: "true"}
      ports: [{port: 8000}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # Kafka.
    - ports: [{port: 9092, endPort: 9098}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire-database
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [matchwire-rules-api, matchwire-sink, matchwire-conciliate, matchwire-notify]
  policyTypes: [Egress]
  egress:
    # PostgreSQL, and PgBouncer.
    - ports: [{port: 5432}, {port: 6432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire-called
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [matchwire-rules-api, matchwire-ingest]
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {matchwire/gateway: "true"}
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [matchwire-rules-api, matchwire-ingest, matchwire-transform]
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire-callers
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [matchwire-rules-api, matchwire-ingest, matchwire-transform]
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [matchwire-rules-api, matchwire-ingest]
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire-sources
spec:
  podSelector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [matchwire-ingest, matchwire-notify]
  policyTypes: [Egress]
  egress:
    # Pull plans and webhooks reach public addresses, and none of your own network.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}, {port: 80}]
    # MATCHWIRE_SOURCE_PROXY. For one outside the cluster, add its address here.
    - to:
        - namespaceSelector:
            matchLabels: {matchwire/source-proxy: "true"}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchwire-identity
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/part-of: matchwire}
  policyTypes: [Egress]
  egress:
    # Single sign-on, and Kafka's OAuth tokens. For a private provider, add its address here.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{port: 443}]

apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: matchwire
spec:
  # Any class will do that gives websockets and bodies of 17 MiB.
  gatewayClassName: example
  listeners:
    - name: https
      protocol: HTTPS
      port: 443
      tls:
        certificateRefs: [{name: matchwire-tls}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: matchwire-feeds
spec:
  parentRefs: [{name: matchwire}]
  hostnames: [feeds.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /feeds}}]
      backendRefs: [{name: matchwire-ingest, port: 8000}]
      timeouts: {request: 130s}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: matchwire
spec:
  parentRefs: [{name: matchwire}]
  hostnames: [matchwire.example.com]
  rules:
    # A page's state lives in the replica that has served it.
    - matches: [{path: {type: PathPrefix, value: /studio}}]
      backendRefs: [{name: matchwire-rules-api, port: 8000}]
      sessionPersistence: {sessionName: matchwire-replica, type: Cookie}
      timeouts: {request: 0s}
    # Event streams stay open.
    - backendRefs: [{name: matchwire-rules-api, port: 8000}]
      timeouts: {request: 0s}

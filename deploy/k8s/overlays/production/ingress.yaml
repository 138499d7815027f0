apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: matchwire
  # Any controller will do that gives sticky sessions, websockets and bodies of 17 MiB.
  annotations:
    nginx.ingress.kubernetes.io/affinity: cookie
    nginx.ingress.kubernetes.io/session-cookie-secure: "true"
    nginx.ingress.kubernetes.io/proxy-body-size: 17m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
spec:
  ingressClassName: nginx
  tls:
    - {hosts: [matchwire.example.com, feeds.example.com], secretName: matchwire-tls}
  rules:
    - host: feeds.example.com
      http:
        paths:
          - path: /feeds/
            pathType: Prefix
            backend:
              service: {name: matchwire-ingest, port: {name: http}}
    - host: matchwire.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: matchwire-rules-api, port: {name: http}}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchwire-rules-api
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-rules-api
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchwire-rules-api
    spec:
      automountServiceAccountToken: false
      # The links would be MATCHWIRE_* variables, and so pass for settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: rules-api
          image: matchwire:0.1.0
          args: [run, rules-api]
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: matchwire}
          env:
            - name: MATCHWIRE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_DATABASE_URL}
            - name: MATCHWIRE_API_KEY
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_API_KEY}
            - name: MATCHWIRE_SERVICE_KEY
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_SERVICE_KEY}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: matchwire-rules-api
spec:
  selector:
    app.kubernetes.io/name: matchwire-rules-api
  ports:
    - {name: http, port: 8000, targetPort: http}

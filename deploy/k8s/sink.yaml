apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchwire-sink
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-sink
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchwire-sink
    spec:
      automountServiceAccountToken: false
      # The links would be MATCHWIRE_* variables, and so pass for settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sink
          image: matchwire:0.1.0
          args: [run, sink]
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - configMapRef: {name: matchwire}
          env:
            - name: MATCHWIRE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_DATABASE_URL}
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
            requests: {cpu: 250m, memory: 256Mi}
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
  name: matchwire-sink
spec:
  selector:
    app.kubernetes.io/name: matchwire-sink
  ports:
    - {name: http, port: 8000, targetPort: http}

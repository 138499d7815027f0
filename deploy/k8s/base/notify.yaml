apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchwire-notify
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-notify
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchwire-notify
    spec:
      automountServiceAccountToken: false
      # The links would be MATCHWIRE_* variables, and so pass for settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: matchwire-notify
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: notify
          image: matchwire:0.1.0
          args: [run, notify]
          envFrom:
            - configMapRef: {name: matchwire}
            - secretRef: {name: matchwire-kafka, optional: true}
          env:
            - name: MATCHWIRE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_DATABASE_URL}
            - name: MATCHWIRE_SERVICE_KEY
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_SERVICE_KEY}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 12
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
            - {name: state, mountPath: /var/lib/matchwire}
            - {name: ca, mountPath: /etc/matchwire/ca, readOnly: true}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: state, emptyDir: {}}
        - name: ca
          configMap: {name: matchwire-ca, optional: true}
---
apiVersion: v1
kind: Service
metadata:
  name: matchwire-notify
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: matchwire-notify
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchwire-notify
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-notify

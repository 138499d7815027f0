apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: matchwire-transform
spec:
  # Its autoscaler sets the replicas.
  serviceName: matchwire-transform
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-transform
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchwire-transform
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
              app.kubernetes.io/name: matchwire-transform
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: transform
          image: matchwire:0.1.0
          args: [run, transform]
          envFrom:
            - configMapRef: {name: matchwire}
            - secretRef: {name: matchwire-kafka, optional: true}
          env:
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
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 3Gi}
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
        - name: ca
          configMap: {name: matchwire-ca, optional: true}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: matchwire-transform
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: matchwire-transform
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchwire-transform
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: matchwire-transform

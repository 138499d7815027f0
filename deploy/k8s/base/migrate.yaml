apiVersion: batch/v1
kind: Job
metadata:
  name: matchwire-migrate
spec:
  backoffLimit: 6
  # A Job cannot be changed, so this one makes way for the next release's.
  ttlSecondsAfterFinished: 120
  template:
    metadata:
      labels:
        app.kubernetes.io/name: matchwire-migrate
    spec:
      automountServiceAccountToken: false
      # The links would be MATCHWIRE_* variables, and so pass for settings.
      enableServiceLinks: false
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migrate
          image: matchwire:0.1.0
          args: [migrate]
          envFrom:
            - configMapRef: {name: matchwire}
            - secretRef: {name: matchwire-kafka, optional: true}
          env:
            - name: MATCHWIRE_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: matchwire, key: MATCHWIRE_DATABASE_URL}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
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

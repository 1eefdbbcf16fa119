# The index in SQLite, on a volume. For PostgreSQL, put REGSTREAM_DATABASE in the Secret: you may then add replicas.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: regstream-index
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: regstream-index
  labels: {app.kubernetes.io/name: regstream-index}
spec:
  replicas: 1
  strategy: {type: Recreate} # one node has the volume
  selector:
    matchLabels: {app.kubernetes.io/name: regstream-index}
  template:
    metadata:
      labels: {app.kubernetes.io/name: regstream-index}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8490"}
    spec:
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: index
          image: regstream
          args: [index, --listen, ":8490"]
          workingDir: /var/lib/regstream # for regstream.db
          env:
            - {name: REGSTREAM_BROKERS, value: "kafka:9092"}
            - {name: TMPDIR, value: /var/cache/regstream} # for long spreadsheets
            - name: REGSTREAM_INDEX_TOKEN
              valueFrom: {secretKeyRef: {name: regstream, key: REGSTREAM_INDEX_TOKEN}}
          envFrom:
            - secretRef: {name: regstream, optional: true} # REGSTREAM_SASL_PASSWORD and the like
          ports:
            - {name: http, containerPort: 8490}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 300 # a migration comes first
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 6
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: database, mountPath: /var/lib/regstream}
            - {name: cache, mountPath: /var/cache/regstream}
      volumes:
        - {name: database, persistentVolumeClaim: {claimName: regstream-index}}
        - {name: cache, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: regstream-index
spec:
  selector: {app.kubernetes.io/name: regstream-index}
  ports:
    - {name: http, port: 8490, targetPort: http}

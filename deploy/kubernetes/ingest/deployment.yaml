apiVersion: apps/v1
kind: Deployment
metadata:
  name: regstream-ingest
  labels: {app.kubernetes.io/name: regstream-ingest}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: regstream-ingest}
  template:
    metadata:
      labels: {app.kubernetes.io/name: regstream-ingest}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8480"}
    spec:
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ingest
          image: regstream
          args: [ingest, --listen, ":8480"]
          env:
            - {name: REGSTREAM_BROKERS, value: "kafka:9092"}
            - {name: REGSTREAM_CONNECT_TIMEOUT, value: 1m}
            - name: REGSTREAM_INGEST_TOKEN
              valueFrom: {secretKeyRef: {name: regstream, key: REGSTREAM_INGEST_TOKEN}}
          envFrom:
            - secretRef: {name: regstream, optional: true} # REGSTREAM_SASL_PASSWORD and the like
          ports:
            - {name: http, containerPort: 8480}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 4Gi} # up to 1 GB for each of ingest.requests
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/regstream} # PDFium, compiled
      volumes:
        - {name: cache, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: regstream-ingest
spec:
  selector: {app.kubernetes.io/name: regstream-ingest}
  ports:
    - {name: http, port: 8480, targetPort: http}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: regstream-feed
  labels: {app.kubernetes.io/name: regstream-feed}
spec:
  replicas: 1 # one process can hold the state file
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: regstream-feed}
  template:
    metadata:
      labels: {app.kubernetes.io/name: regstream-feed}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      terminationGracePeriodSeconds: 35
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001 # so that it can write the state
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: feed
          image: regstream
          args: [feed, --state, /var/lib/regstream/feeds.state, /etc/regstream/feeds.yaml]
          env:
            - {name: REGSTREAM_BROKERS, value: "kafka:9092"}
            - {name: REGSTREAM_CONNECT_TIMEOUT, value: 1m}
            - {name: REGSTREAM_HTTP, value: ":9464"}
          envFrom:
            - secretRef: {name: regstream, optional: true} # REGSTREAM_SASL_PASSWORD and the like
          ports:
            - {name: http, containerPort: 9464}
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
            limits: {cpu: "2", memory: 2Gi} # each feed reads one document at a time, in up to 1 GB
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/regstream} # PDFium, compiled
            - {name: state, mountPath: /var/lib/regstream}
            - {name: feeds, mountPath: /etc/regstream, readOnly: true}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: state, persistentVolumeClaim: {claimName: regstream-feed}}
        - {name: feeds, configMap: {name: regstream-feeds}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: regstream-feed
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: regstream
  labels: {app.kubernetes.io/name: regstream}
spec:
  replicas: 2 # up to the pages topic's partitions
  selector:
    matchLabels: {app.kubernetes.io/name: regstream}
  template:
    metadata:
      labels: {app.kubernetes.io/name: regstream}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      terminationGracePeriodSeconds: 35 # drain_timeout, the last commit, and leaving the group
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: regstream
          image: regstream
          args: [run]
          env:
            - {name: REGSTREAM_BROKERS, value: "kafka:9092"}
            - {name: REGSTREAM_HTTP, value: ":9464"}
            - {name: REGSTREAM_CONNECT_TIMEOUT, value: 1m}
          envFrom:
            - secretRef: {name: regstream, optional: true} # REGSTREAM_SASL_PASSWORD and the like
          ports:
            - {name: http, containerPort: 9464}
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 4
          resources:
            requests: {cpu: "2", memory: 512Mi}
            limits: {cpu: "2", memory: 1Gi} # the workers follow the CPU limit
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp} # where the GPU graph is unpacked
            - {name: cache, mountPath: /var/cache/regstream}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: cache, emptyDir: {}}

# Kafka, a schema registry, the service, Jaeger, Prometheus and Grafana, for one machine. docs/installing.md says how
# to use it. Nothing here has authentication, so every port is published on loopback only.
name: regstream

services:
  kafka:
    image: apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: ["CMD", "/opt/kafka/bin/kafka-broker-api-versions.sh", "--bootstrap-server", "localhost:19092"]
      interval: 10s
      timeout: 20s
      retries: 12

  registry:
    image: confluentinc/cp-schema-registry:8.0.0
    ports: ["127.0.0.1:8081:8081"]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
      SCHEMA_REGISTRY_SCHEMA_COMPATIBILITY_LEVEL: full_transitive
    depends_on:
      kafka: {condition: service_healthy}

  regstream: &regstream
    build: {context: ., target: cpu}
    user: "10001:10001"
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 35s
    ports: ["127.0.0.1:9464:9464"]
    volumes: ["cache:/var/cache/regstream"] # PDFium, compiled
    environment: &environment
      REGSTREAM_BROKERS: kafka:19092
      REGSTREAM_REGISTRY_URL: http://registry:8081
      REGSTREAM_CONNECT_TIMEOUT: 2m
      REGSTREAM_HTTP: 0.0.0.0:9464
      OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
    depends_on:
      kafka: {condition: service_healthy}
      registry: {condition: service_started}
      jaeger: {condition: service_started}

  # Joins the same group, on the first GPU. It needs NVIDIA's container toolkit.
  regstream-gpu:
    <<: *regstream
    profiles: [gpu]
    build: {context: ., target: gpu, args: {GPU: 1}}
    tmpfs: [/tmp]
    ports: ["127.0.0.1:9465:9464"]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  # The container's address is not loopback, so it needs REGSTREAM_CONSOLE_TOKEN.
  console:
    <<: *regstream
    profiles: [console]
    command: [console, --listen, "0.0.0.0:8470"]
    tmpfs: [/tmp]
    ports: ["127.0.0.1:8470:8470"]
    volumes: ["cache:/var/cache/regstream", "console:/var/lib/regstream"]
    environment:
      REGSTREAM_DATABASE: /var/lib/regstream/regstream.db
      REGSTREAM_BROKERS: kafka:19092
      REGSTREAM_REGISTRY_URL: http://registry:8081
      REGSTREAM_CONSOLE_TOKEN: ${REGSTREAM_CONSOLE_TOKEN:-}

  # It follows ./feeds.yaml, or the file that FEEDS_FILE names.
  feed:
    <<: *regstream
    profiles: [feed]
    command: [feed, --state, /var/lib/regstream/feeds.state, /etc/regstream/feeds.yaml]
    ports: ["127.0.0.1:9466:9464"]
    volumes:
      - cache:/var/cache/regstream
      - feed-state:/var/lib/regstream
      - type: bind
        source: ${FEEDS_FILE:-./feeds.yaml}
        target: /etc/regstream/feeds.yaml
        read_only: true

  # Like the console, it needs a token: REGSTREAM_INGEST_TOKEN.
  ingest:
    <<: *regstream
    profiles: [ingest]
    command: [ingest, --listen, "0.0.0.0:8480"]
    ports: ["127.0.0.1:8480:8480"]
    environment:
      <<: *environment
      REGSTREAM_INGEST_TOKEN: ${REGSTREAM_INGEST_TOKEN:-}

  # It needs REGSTREAM_INDEX_TOKEN. The index is in SQLite, unless REGSTREAM_DATABASE has a postgres:// URL.
  index:
    <<: *regstream
    profiles: [index]
    command: [index, --listen, "0.0.0.0:8490"]
    working_dir: /var/lib/regstream
    tmpfs: [/tmp]
    ports: ["127.0.0.1:8490:8490"]
    volumes: ["index:/var/lib/regstream"]
    environment:
      <<: *environment
      REGSTREAM_INDEX_TOKEN: ${REGSTREAM_INDEX_TOKEN:-}
      REGSTREAM_DATABASE: ${REGSTREAM_DATABASE:-}

  jaeger:
    image: jaegertracing/all-in-one:1.72.0
    ports: ["127.0.0.1:16686:16686", "127.0.0.1:4318:4318"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro"]

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/regstream.json
    volumes:
      - ./deploy/grafana/datasources.yml:/etc/grafana/provisioning/datasources/regstream.yml:ro
      - ./deploy/grafana/provider.yml:/etc/grafana/provisioning/dashboards/regstream.yml:ro
      - ./deploy/grafana/dashboard.json:/var/lib/grafana/dashboards/regstream.json:ro
    depends_on: [prometheus]

volumes:
  kafka:
  cache:
  console:
  feed-state:
  index:

# Needs three secrets in the environment or in .env: see docs/deployment.md.
name: matchwire

x-service: &service
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

x-password: &password ${POSTGRES_PASSWORD:?see docs/deployment.md}
x-database-url: &database-url postgresql://matchwire:${POSTGRES_PASSWORD:?see docs/deployment.md}@postgres:5432/matchwire
x-service-key: &service-key ${MATCHWIRE_SERVICE_KEY:?see docs/deployment.md}
x-webhook-networks: &webhook-networks ${MATCHWIRE_WEBHOOK_NETWORKS:-}
x-addresses: &addresses
  MATCHWIRE_KAFKA: kafka:19092
  MATCHWIRE_API_URL: http://rules-api:8000
  MATCHWIRE_INGEST_URL: http://ingest:8000

services:
  kafka:
    image: apache/kafka:4.3.2
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_MESSAGE_MAX_BYTES: "20971520"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS: "1000"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256m
    environment:
      POSTGRES_USER: matchwire
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, which stays closed while the image first creates the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=matchwire]
      interval: 5s
      start_period: 60s

  rules-api:
    <<: *service
    command: [run, rules-api]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["rules-api:/var/lib/matchwire"]
    environment:
      <<: *addresses
      MATCHWIRE_DATABASE_URL: *database-url
      MATCHWIRE_API_KEY: ${MATCHWIRE_API_KEY:?see docs/deployment.md}
      MATCHWIRE_SERVICE_KEY: *service-key
      MATCHWIRE_WEBHOOK_NETWORKS: *webhook-networks
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}

  ingest:
    <<: *service
    command: [run, ingest]
    ports: ["127.0.0.1:8001:8000"]
    volumes: ["ingest:/var/lib/matchwire"]
    # MATCHWIRE_SOURCE_SECRET_<NAME>=... lines, for pull plans.
    env_file: [{path: .env.sources, required: false}]
    environment:
      <<: *addresses
      MATCHWIRE_SERVICE_KEY: *service-key
    depends_on: [rules-api]

  transform:
    <<: *service
    command: [run, transform]
    ports: ["127.0.0.1:8002:8000"]
    volumes: ["transform:/var/lib/matchwire"]
    environment:
      <<: *addresses
      MATCHWIRE_SERVICE_KEY: *service-key
    depends_on: [rules-api]

  sink:
    <<: *service
    command: [run, sink]
    ports: ["127.0.0.1:8003:8000"]
    environment:
      <<: *addresses
      MATCHWIRE_DATABASE_URL: *database-url
      MATCHWIRE_SERVICE_KEY: *service-key
    depends_on: [rules-api]

  conciliate:
    <<: *service
    command: [run, conciliate]
    ports: ["127.0.0.1:8004:8000"]
    environment:
      <<: *addresses
      MATCHWIRE_DATABASE_URL: *database-url
      MATCHWIRE_SERVICE_KEY: *service-key
    depends_on: [rules-api]

  notify:
    <<: *service
    command: [run, notify]
    ports: ["127.0.0.1:8005:8000"]
    environment:
      <<: *addresses
      MATCHWIRE_DATABASE_URL: *database-url
      MATCHWIRE_SERVICE_KEY: *service-key
      MATCHWIRE_WEBHOOK_NETWORKS: *webhook-networks
    depends_on: [rules-api]

volumes:
  rules-api:
  kafka:
  postgres:
  ingest:
  transform:

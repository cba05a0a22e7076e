# Three nodes on one host, with PostgreSQL and NATS:
#   test -f scripts/deploy/.env || (umask 077; echo "SECRET=$(openssl rand -hex 16)" >scripts/deploy/.env)
#   docker compose -f scripts/deploy/compose.yaml up -d
# Compose reads that file each time. To let others in, add HOST with this machine's name, and BIND=0.0.0.0.
name: tickhold

# Every service comes back after a crash or a reboot, and its log is rotated.
x-service: &service
  restart: unless-stopped
  logging: { driver: local }

x-node: &node
  <<: *service
  build: ../..
  stop_grace_period: 15s
  ulimits: { nofile: 65536 }
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }

x-realm: &realm
  TICKHOLD_DATABASE__URL: postgres://tickhold:${SECRET:?set it to letters and digits}@postgres/tickhold?sslmode=disable
  TICKHOLD_NATS__URL: nats://nats:4222
  TICKHOLD_NATS__TOKEN: ${SECRET}
  TICKHOLD_SHARDS__COUNT: "3"

services:
  postgres:
    <<: *service
    image: postgres:17
    environment: { POSTGRES_USER: tickhold, POSTGRES_PASSWORD: "${SECRET}" }
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, tickhold], interval: 2s, retries: 30 }

  nats:
    <<: *service
    image: nats:2
    command: [--auth, "${SECRET}"]

  node1:
    <<: *node
    ports: ["${BIND:-127.0.0.1}:7177:7777", "${BIND:-127.0.0.1}:7180:7780"]
    environment:
      <<: *realm
      TICKHOLD_CLUSTER__NAME: node1
      TICKHOLD_CLUSTER__ADDRESS: ${HOST:-localhost}:7177
      TICKHOLD_CLUSTER__WEBSOCKET: ws://${HOST:-localhost}:7180/ws

  node2:
    <<: *node
    ports: ["${BIND:-127.0.0.1}:7277:7777", "${BIND:-127.0.0.1}:7280:7780"]
    environment:
      <<: *realm
      TICKHOLD_CLUSTER__NAME: node2
      TICKHOLD_CLUSTER__ADDRESS: ${HOST:-localhost}:7277
      TICKHOLD_CLUSTER__WEBSOCKET: ws://${HOST:-localhost}:7280/ws

  node3:
    <<: *node
    ports: ["${BIND:-127.0.0.1}:7377:7777", "${BIND:-127.0.0.1}:7380:7780"]
    environment:
      <<: *realm
      TICKHOLD_CLUSTER__NAME: node3
      TICKHOLD_CLUSTER__ADDRESS: ${HOST:-localhost}:7377
      TICKHOLD_CLUSTER__WEBSOCKET: ws://${HOST:-localhost}:7380/ws

volumes:
  database:

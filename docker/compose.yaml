# daybit on a Redis that keeps what it is given. docs/running.md has the commands.
name: daybit

services:
  daybit:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      DAYBIT_JWT_SECRET: ${DAYBIT_JWT_SECRET:?set it to 32 or more random bytes, as from openssl rand -hex 32}
      DAYBIT_STORE: redis://:${REDIS_PASSWORD:?set it, as from openssl rand -hex 16}@redis:6379
      DAYBIT_TIME_ZONE: ${DAYBIT_TIME_ZONE:-UTC}
    ports:
      - 127.0.0.1:4000:4000
    depends_on:
      redis:
        condition: service_healthy
    read_only: true
    # `daybit restore -` copies its input here, to check all of it before the first write.
    tmpfs:
      - /tmp:mode=1777
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 35s

  # It has no published port, so only daybit can reach it.
  redis:
    image: redis:7.4-alpine
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30
    volumes:
      - redis:/data
    restart: unless-stopped

volumes:
  redis:

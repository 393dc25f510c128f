# Kataribe on one machine, behind Caddy. docs/deployment.md explains it.
name: kataribe

x-kataribe: &kataribe
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-postgres}
  environment:
    KATARIBE_URL: ${KATARIBE_URL:?Set KATARIBE_URL in .env, such as https://kataribe.example.org}
    KATARIBE_PROXIES: ${KATARIBE_PROXIES:-1}
    DATABASE_URL: postgres://kataribe:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/kataribe
    REDIS_URL: redis://redis:6379/0
    WEB_CONCURRENCY: ${WEB_CONCURRENCY:-2}
  env_file:
    - path: .env
      required: false
  volumes:
    - data:/data
  init: true
  restart: unless-stopped
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  migrate:
    <<: *kataribe
    command: kataribe migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *kataribe
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 30s
      timeout: 10s

  quick:
    <<: *kataribe
    command: kataribe worker --lane quick

  bulk:
    <<: *kataribe
    command: kataribe worker --lane bulk

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: kataribe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kataribe]
      interval: 5s
      retries: 20
    restart: unless-stopped

  # It only wakes the job workers, so it needs no disk.
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${KATARIBE_URL}", --to, "web:8000"]
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    depends_on:
      - web
    restart: unless-stopped

volumes:
  data:
  postgres:
  certificates:

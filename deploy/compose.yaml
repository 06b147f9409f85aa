# A referee on PostgreSQL, with Prometheus, Grafana and two sample bots on a ladder. See docs/operations.md.
# Every port is published on loopback only, which is why the referee goes without TLS.
name: cardref

x-cardref: &cardref
  image: cardref
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-store: &store
  CARDREF_DB: postgresql://cardref@postgres:5432/cardref
  PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}

x-admin: &admin
  CARDREF_ADMIN_TOKEN: ${CARDREF_ADMIN_TOKEN:?make one with openssl rand -hex 32}

x-bot: &bot
  <<: *cardref
  entrypoint: [sh, -c, 'CARDREF_TOKEN=$$(cat "$$0.token") exec cardref connect "$$0"']
  environment:
    CARDREF_ADDRESS: referee:7707
  volumes: ["tokens:/data:ro"]
  depends_on:
    enrol: {condition: service_completed_successfully}
  restart: unless-stopped

services:
  referee:
    <<: *cardref
    build: {context: .., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [serve, --listen, "0.0.0.0:7707", --web, "0.0.0.0:7708", --metrics, "0.0.0.0:7709", --insecure]
    environment:
      <<: [*store, *admin]
      CARDREF_ADDRESS: 127.0.0.1:7707 # For `docker compose exec referee cardref tournament ...`.
    ports: ["127.0.0.1:7707:7707", "127.0.0.1:7708:7708"]
    volumes: ["referee:/data"]
    depends_on:
      postgres: {condition: service_healthy}
    stop_grace_period: 35s # The referee's own --shutdown-grace is 25 s.
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: cardref
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, cardref]
      interval: 5s
      start_period: 30s
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?make one with openssl rand -hex 32}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cardref.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    restart: unless-stopped

  # The rest is the sample. For a real event, start only the four services above.
  enrol:
    <<: *cardref
    entrypoint: [sh, -ec]
    command:
      - |
        umask 077
        for bot in greedy random; do
          [ -s $$bot.token ] || cardref bot add $$bot > $$bot.token
        done
        cardref tournament submit /sample.toml
    environment:
      <<: [*store, *admin]
      CARDREF_ADDRESS: referee:7707
    volumes: ["tokens:/data", "./sample.toml:/sample.toml:ro"]
    depends_on:
      referee: {condition: service_healthy}

  greedy: {<<: *bot, command: [greedy]}
  random: {<<: *bot, command: [random]}

volumes:
  grafana:
  postgres:
  prometheus:
  referee:
  tokens:

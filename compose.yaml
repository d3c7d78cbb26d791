# Put DISCORD_TOKEN=… in a file named .env, then run: docker compose up -d
# For PostgreSQL in place of SQLite, add the line COMPOSE_PROFILES=postgres to that file.
name: blackjack

services:
  bot:
    build: .
    restart: unless-stopped
    init: true
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Set DISCORD_TOKEN to the token of the bot}
      BLACKJACK_STORAGE_URL: ${COMPOSE_PROFILES:+postgresql://blackjack:${POSTGRES_PASSWORD:-blackjack}@postgres/blackjack}
    volumes:
      - data:/app/data
      # - ./config.toml:/app/config.toml:ro
    networks: [default, database]
    depends_on:
      postgres:
        condition: service_healthy
        required: false
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/health')
      interval: 30s
      timeout: 10s
      start_period: 60s

  postgres:
    image: postgres:17
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: blackjack
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-blackjack}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=blackjack]
      interval: 5s
      retries: 12

networks:
  database:
    internal: true

volumes:
  data:
  postgres:

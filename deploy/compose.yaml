# Constancia, Postgres, and Caddy for TLS. docs/operations.md has the steps.
# It reads DOMAIN and POSTGRES_PASSWORD from a file called .env beside this one.
services:
  postgres:
    # No newer than the image's own pg_dump, which `backup` runs.
    image: postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: constancia
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, since the first start listens on its socket before it is ready.
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=constancia]
      interval: 5s
      retries: 20

  constancia:
    build: ..
    restart: unless-stopped
    # A stop waits for the calls under way. A mail's timeout is 10 minutes by default.
    stop_grace_period: 11m
    depends_on:
      postgres:
        condition: service_healthy
    working_dir: /config
    # For the secrets that the configuration names with { env = "NAME" }.
    env_file: .env
    environment:
      DATABASE_URL: postgres://constancia@postgres/constancia
      PGPASSWORD: ${POSTGRES_PASSWORD}
      PUBLIC_URL: https://${DOMAIN:?set DOMAIN in .env}
      TRUSTED_PROXIES: 172.29.71.0/24
      CONSTANCIA_LOG_FORMAT: json
    volumes:
      - ./config:/config:ro
      - ./backup.sh:/usr/local/bin/constancia-backup:ro
      - data:/data
    networks: [database, proxy]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: constancia:8080
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    networks: [proxy]

networks:
  database:
    internal: true
  proxy:
    ipam:
      config:
        - subnet: 172.29.71.0/24

volumes:
  postgres:
  data:
  caddy:

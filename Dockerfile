FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo install --locked --path . --root /built

FROM debian:bookworm-slim
# Postgres's programs are for `demo`, `drill`, and `serve` without DATABASE_URL. Debian's own cluster is not wanted.
RUN apt-get update \
    && export DEBIAN_FRONTEND=noninteractive \
    && apt-get install -y --no-install-recommends ca-certificates curl postgresql-common tini \
    && echo 'create_main_cluster = false' >> /etc/postgresql-common/createcluster.conf \
    && apt-get install -y --no-install-recommends postgresql-15 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home constancia \
    && install -d -o constancia -g constancia /data
COPY --from=build /built/bin/constancia /usr/local/bin/

# /data holds constancia.toml and the private Postgres's data. The file should leave `listen` out, for PORT to apply.
ENV PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:$PORT/healthz"
ENTRYPOINT ["tini", "--", "constancia"]
CMD ["serve"]

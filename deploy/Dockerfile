# From the repository's root: docker build -f deploy/Dockerfile -t phalanx .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev ./
RUN ./dev install
COPY . .
RUN --mount=type=cache,target=/ccache \
    export CCACHE_DIR=/ccache && cmake --preset release -DPHALANX_TESTS=OFF && ./dev build phalanx
# The image is the program, the libraries that it loads, the authorities that it trusts, and the packs.
RUN install -D -s build/release/bin/phalanx /image/usr/bin/phalanx \
 && ldd build/release/bin/phalanx | grep -o '/[^ ]*' | xargs cp -L --parents -t /image \
 && cp --parents /etc/ssl/certs/ca-certificates.crt /image \
 && mkdir -p /image/usr/share/phalanx /image/etc /image/var/lib \
 && cp -r content/packs /image/usr/share/phalanx/packs \
 && echo 'phalanx:x:10001:10001::/var/lib/phalanx:' >/image/etc/passwd \
 && echo 'phalanx:x:10001:' >/image/etc/group \
 && chmod -R a+rX /image \
 && install -d -o 10001 -g 10001 /image/var/lib/phalanx

FROM scratch
COPY --from=build /image /
USER 10001:10001
# The server starts only with a secret, an admin token, and a certificate or PHALANX_ADMIN_PLAIN=true.
ENV PHALANX_LISTEN=0.0.0.0:7777 PHALANX_ADMIN=0.0.0.0:7778 PHALANX_LISTEN_WS=0.0.0.0:7779 \
    PHALANX_REPLAYS=/var/lib/phalanx PHALANX_LOG_FORMAT=json PHALANX_GRACE=4
VOLUME /var/lib/phalanx
EXPOSE 7777 7778 7779
HEALTHCHECK --interval=10s --timeout=5s CMD ["/usr/bin/phalanx", "health"]
ENTRYPOINT ["/usr/bin/phalanx", "serve"]

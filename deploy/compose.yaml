# See docs/operating.md. The three secrets come from the environment, or from deploy/.env.
name: phalanx

services:
  phalanx:
    image: phalanx
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      PHALANX_SECRET: ${PHALANX_SECRET:?make one with openssl rand -hex 32}
      PHALANX_ADMIN_TOKEN: ${PHALANX_ADMIN_TOKEN:?make one with openssl rand -hex 32}
      # The admin port is published on loopback alone, so its traffic never leaves this machine. To open it to
      # others, give it a certificate in place of this line.
      PHALANX_ADMIN_PLAIN: "true"
      PHALANX_PACKS: /packs
      PHALANX_GRACE: "25"
      PHALANX_KEEP_DAYS: "14"
      PHALANX_KEEP_BYTES: 10GB
      PHALANX_KEEP_RESULTS_DAYS: "30"
    ports: ["7777:7777", "127.0.0.1:7778:7778", "7779:7779"]
    volumes:
      - replays:/var/lib/phalanx
      - ${PACKS:-../content/packs}:/packs:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 35s
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    ports: ["127.0.0.1:9090:9090"]
    secrets: [admin_token]
    volumes:
      - ./monitoring/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - metrics:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose one for the user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/phalanx.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./monitoring/grafana/datasource.yaml:/etc/grafana/provisioning/datasources/phalanx.yaml:ro
      - ./monitoring/grafana/provider.yaml:/etc/grafana/provisioning/dashboards/phalanx.yaml:ro
      - ./monitoring/grafana/dashboard.json:/etc/grafana/dashboards/phalanx.json:ro
    restart: unless-stopped

secrets:
  admin_token: { environment: PHALANX_ADMIN_TOKEN }

volumes:
  replays:
  metrics:

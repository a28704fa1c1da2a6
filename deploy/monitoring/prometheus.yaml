global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: phalanx
    authorization: { credentials_file: /run/secrets/admin_token }
    static_configs:
      - targets: ["phalanx:7778"]

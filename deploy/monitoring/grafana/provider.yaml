apiVersion: 1
providers:
  - { name: Phalanx, type: file, options: { path: /etc/grafana/dashboards } }

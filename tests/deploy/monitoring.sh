#!/usr/bin/env bash
# Holds the live metrics, the alert rules and the dashboard's queries to promtool.
set -euo pipefail
phalanx=$1 tests=$2
monitoring=$tests/../deploy/monitoring
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"

serve "$tests/bench/skirmish.toml" --admin 127.0.0.1:0 --wait-for 0 --speed 1000
read -r _ _ admin <&3
await_log 'result stored'
curl -fsS --noproxy '*' "http://$admin/metrics" >metrics
has metrics 'phalanx_matches_ended_total{reason="finished"} 1'
promtool check metrics <./metrics

promtool check config --syntax-only "$monitoring/prometheus.yaml"
promtool test rules "$tests/deploy/alerts_test.yaml"
jq '{groups: [{name: "dashboard", rules: [.panels[].targets[].expr | gsub("\\$__[a-z_]+"; "5m")] | to_entries
  | map({record: "query\(.key)", expr: .value})}]}' "$monitoring/grafana/dashboard.json" >queries.json
promtool check rules queries.json

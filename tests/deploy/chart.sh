#!/usr/bin/env bash
# Lints and renders the chart in both modes, and starts the server with the settings that it renders.
# Kubernetes expands $(POD_IP), and the shell must not.
# shellcheck disable=SC2016
set -euo pipefail
phalanx=$1 tests=$2
chart=$tests/../deploy/chart
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"

cat >values.yaml <<END
secrets: { join: [$(printf 'a%.0s' {1..32}), $(printf 'b%.0s' {1..32})], adminToken: sesame }
settings: { max_units: 5000000, ws_origins: "https://a.example,https://b.example", ws_proxies: 10.0.0.0/8 }
admin: { plain: true }
graceSeconds: 50
packs: { configMap: { name: packs } }
podMonitor: true
env: [{ name: ONE, valueFrom: { secretKeyRef: { name: more, key: one } } }]
envFrom: [{ secretRef: { name: rest } }]
END
for mode in plain agones; do
  helm lint --strict --quiet "$chart" --set mode=$mode --set secrets.existing=ours,tlsSecret=tls
  helm lint --strict --quiet "$chart" --set mode=$mode -f values.yaml
  helm template phalanx "$chart" --set mode=$mode -f values.yaml >$mode.yaml
  has $mode.yaml 'terminationGracePeriodSeconds: 60'
  has $mode.yaml 'readOnlyRootFilesystem: true'
  has $mode.yaml '- {"name":"ONE","valueFrom":{"secretKeyRef":{"key":"one","name":"more"}}}'
  has $mode.yaml 'envFrom: [{"secretRef":{"name":"rest"}}]'
  exits 0 helm template phalanx "$chart" --set mode=$mode,websocket=false -f values.yaml
  has out 'PHALANX_LISTEN_WS, value: "off"'
  ! grep -q 7779 out || fail "$mode mode opens the WebSocket's port though that is off"
done
has plain.yaml '{ name: websocket, containerPort: 7779 }'
has plain.yaml '{ name: websocket, port: 7779 }'
has agones.yaml '{ name: websocket, portPolicy: Dynamic, containerPort: 7779, protocol: TCP }'
[[ $(sed -n 's/^kind: //p' plain.yaml | sort | xargs) == 'PodDisruptionBudget PodMonitor Secret Service Service Service StatefulSet' ]] ||
  fail "plain mode has other objects"
[[ $(sed -n 's/^kind: //p' agones.yaml | sort | xargs) == 'Fleet FleetAutoscaler PersistentVolumeClaim PodMonitor Secret' ]] ||
  fail "Agones mode has other objects"

fleet() { helm template phalanx "$chart" -f values.yaml --set mode=agones "$@"; }
has agones.yaml 'buffer: { bufferSize: 2, minReplicas: 2, maxReplicas: 22 }'
has agones.yaml 'labels: { agones.dev/sdk-drain-after: "180" }'
has agones.yaml 'eviction: { safe: OnUpgrade }'
has agones.yaml 'PHALANX_ADVERTISE_ADMIN, value: "http://$(POD_IP):7778"'
exits 0 fleet --set agones.freeRooms=1,agones.minRooms=0
has out 'bufferSize: 2, minReplicas: 2,'
exits 0 fleet --set agones.rooms=100,agones.freeRooms=301,agones.minRooms=550,agones.maxRooms=1050
has out 'bufferSize: 4, minReplicas: 6, maxReplicas: 10'
has out 'maxSurge: 4, maxUnavailable: 1'
exits 1 fleet --set agones.maxRooms=899
has err 'agones.maxRooms must be at least 900'
exits 0 fleet --set admin.plain=false,tlsSecret=tls,podMonitor=false
has out 'PHALANX_ADVERTISE_ADMIN, value: "https://$(POD_IP):7778"'
exits 0 fleet --set 'settings.advertise_admin=http://[$(POD_IP)]:7778'
has out 'PHALANX_ADVERTISE_ADMIN, value: "http://[$(POD_IP)]:7778"'

exits 1 helm template phalanx "$chart" --set tlsSecret=tls
has err 'set secrets.existing'
exits 1 helm template phalanx "$chart" --set secrets.existing=ours
has err 'set tlsSecret or admin.tlsSecret'
exits 1 helm template phalanx "$chart" -f values.yaml --set admin.tlsSecret=inner
has err 'contradict'
exits 1 helm template phalanx "$chart" -f values.yaml --set admin.plain=false,admin.tlsSecret=inner
has err 'set podMonitorTls.serverName'
exits 0 helm template phalanx "$chart" -f values.yaml --set admin.plain=false,admin.tlsSecret=inner,podMonitorTls.serverName=p.example
has out 'scheme: https'
has out 'tlsConfig: {"serverName":"p.example"}'
has out 'PHALANX_ADMIN_TLS_KEY, value: "/run/admin-tls/tls.key"'
has out 'name: admin-tls, secret: { secretName: inner }'
exits 1 helm template phalanx "$chart" -f values.yaml --set mode=agonez
exits 1 helm template phalanx "$chart" -f values.yaml --set plain.replica=3

# As keys of a settings file, where one that the server does not know is an error.
mkdir -p run/phalanx packs
sed -n 's/^  secret: //p' plain.yaml | jq -r . >run/phalanx/secret
echo sesame >run/phalanx/admin-token
sed -nE 's|.*name: PHALANX_([A-Z_]+), value: (".*") \}|\L\1\E = \2|p' plain.yaml | sed 's|"/|"./|' >settings.toml
has settings.toml 'max_units = "5000000"'
has settings.toml 'admin_plain = "true"'
serve --config settings.toml --admin 127.0.0.1:0 --listen-ws 127.0.0.1:0
await_log 'secrets: 2; TLS: false; fsync: true'
echo "The chart is sound in both modes."

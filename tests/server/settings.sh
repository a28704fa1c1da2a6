#!/usr/bin/env bash
# Gives phalanx serve its settings by flags, the environment and a file.
set -euo pipefail
phalanx=$1 tests=$2
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has $2: $(cat "$1")"; }
secret=a-secret-that-is-long-enough-0123456789

cat >good.toml <<END
scenarios = ["$tests/server/scenarios/quiet.toml"]
listen = "127.0.0.1:0"
replays = "from-file"  # a comment
wait_for = 0
speed = 1e6
once = true
fsync = true
grace = 0.5
log_format = "json"
secret = [
  "$secret",
  "$secret-#2",
]
END
exits 0 "$phalanx" serve --config good.toml
has err '"level":"info"'
has err 'secrets: 2; TLS: false; fsync: true'
lacks err $secret
has out from-file/quiet.phx
PHALANX_CONFIG=good.toml PHALANX_REPLAYS=from-variable PHALANX_FSYNC=false exits 0 "$phalanx" serve
has out from-variable/quiet.phx
has err 'fsync: false'
PHALANX_REPLAYS=from-variable exits 0 "$phalanx" serve --config good.toml --replays from-flag --log-level off
has out from-flag/quiet.phx
(($(wc -l <err) == 1)) || fail "it logged: $(cat err)"

refuses_file() {
  printf 'listen = "127.0.0.1:0"\n%s\n' "$1" >bad.toml
  exits 2 "$phalanx" serve --config bad.toml
  has err "bad.toml:2: $2"
  lacks err $secret
}
refuses_file 'max_matchs = 3' "unknown setting 'max_matchs'; did you mean 'max_matches'?"
refuses_file 'max_matches = -3' '--max-matches: must be a number from 1'
refuses_file 'speed = nan' '--speed: must be a number'
refuses_file 'log_level = "loud"' '--log-level: loud not in'
refuses_file '[admin]' 'admin cannot be a table'
refuses_file "secret = $secret" 'this is not TOML'
refuses_file "secrets = '$secret'" "unknown setting 'secrets'"

refuses() {
  exits 2 "$phalanx" serve --config good.toml "${@:2}"
  has err "$1"
  lacks err $secret
}
refuses 'other users can read a command line' --secret=$secret
refuses 'cannot open the file of --secret-file' --secret-file $secret
refuses 'is empty' --secret-file /dev/null
PHALANX_SECRET='' refuses 'PHALANX_SECRET is empty'
PHALANX_SECRET=$secret,short refuses 'at least 32 bytes'
PHALANX_THREADS=many refuses '--threads: must be a number'
refuses '--keep-bytes' --keep-bytes -1
refuses '--keep-bytes' --keep-bytes plenty
refuses '--keep-days' --keep-days -1
AGONES_SDK_HTTP_PORT=http refuses '--agones-port'
refuses 'go together' --tls-cert cert.pem
refuses '--ws-origins needs --listen-ws' --ws-origins https://game.example
refuses '--listen-ws: ' --listen-ws 7779
refuses "--ws-origins: 'game.example' is not" --listen-ws 127.0.0.1:0 --ws-origins https://a.example,game.example
refuses '--ws-origins is set, but is empty' --listen-ws 127.0.0.1:0 --ws-origins ''
PHALANX_WS_ORIGINS=, refuses 'PHALANX_WS_ORIGINS: --ws-origins: ' --listen-ws 127.0.0.1:0
PHALANX_LISTEN_WS=127.0.0.1:0 PHALANX_WS_PROXIES='127.0.0.1, proxy' refuses "--ws-proxies: 'proxy' is neither"
printf 'listen_ws = "127.0.0.1:0"\nws_origins = ["https://a.example", "https://b.example"]\n' | cat good.toml - >web.toml
exits 0 "$phalanx" serve --config web.toml
[[ $(sed -n 2p err) == 'websocket on 127.0.0.1:'[1-9]* ]] || fail "the second line is not the WebSocket's: $(cat err)"
PHALANX_LISTEN_WS=off exits 0 "$phalanx" serve --config web.toml
lacks err 'websocket on'
echo $secret >secrets
PHALANX_SECRET=short exits 0 "$phalanx" serve --config good.toml --secret-file secrets
printf '\xef\xbb\xbf%s, %s\r\n%s\r\n' $secret $secret $secret >secrets
exits 0 "$phalanx" serve --config good.toml --secret-file secrets
has err 'secrets: 3;'
echo $secret | iconv -t UTF-16 >secrets
exits 0 "$phalanx" serve --config good.toml --secret-file secrets
printf '# the secrets for production use: newest first\n%s\n' $secret >secrets
refuses 'as a comment does' --secret-file secrets
PHALANX_SECRET_FILE='' refuses '--secret-file is set, but is empty'
PHALANX_TLS_CERT='' PHALANX_TLS_KEY='' refuses '--tls-cert is set, but is empty'
PHALANX_ADMIN_TOKEN='two words' refuses 'printable ASCII' --admin 127.0.0.1:0
exits 2 "$phalanx" serve --config missing.toml
exits 2 "$phalanx" serve --listen 127.0.0.1:0
has err 'no match to resume'

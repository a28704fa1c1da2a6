#!/usr/bin/env bash
# Builds deploy/Dockerfile, and plays a match through a SIGTERM and a restart of its container.
set -euo pipefail
bin=$1 tests=$2
root=$(realpath "$tests/..")
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"
if docker info &>/dev/null; then
  # shellcheck source=tests/deploy/with-docker.sh
  source "$tests/deploy/with-docker.sh"
else
  # shellcheck source=tests/deploy/with-buildah.sh
  source "$tests/deploy/with-buildah.sh"
fi

eventually() {
  for _ in {1..600}; do
    "$@" &>/dev/null && return
    sleep 0.1
  done
  fail "this never held: $*"
}
random_hex() { od -An -N32 -tx1 /dev/urandom | tr -d ' \n'; }
free_port() { node -e 's = net.createServer().listen(0, "127.0.0.1", () => s.close(console.log(String(s.address().port))))'; }

build_image
PHALANX_SECRET=$(random_hex) PHALANX_ADMIN_TOKEN=$(random_hex) game=$(free_port) admin=$(free_port) websocket=$(free_port)
export PHALANX_SECRET PHALANX_ADMIN_TOKEN
mkdir -p packs && cp -r "$root/content/packs/autobattler" packs/mounted && chmod -R a+rX packs

pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true; remove_container; rm -rf "$PWD"' EXIT
start_container first.log
eventually check_health
[[ $(awk '/^Uid/ { print $2 }' "/proc/$(server_pid)/status") == 10001 ]] || fail "the server is not user 10001"
node -e 'fetch(process.argv[1]).then((answer) => process.exit(answer.status == 426 ? 0 : 1))' "http://127.0.0.1:$websocket" ||
  fail "the WebSocket's port does not ask for an upgrade"

node "$root/deploy/backend.mjs" "http://127.0.0.1:$admin" mounted/demo m1 >backend 2>backend.log &
pids+=($!)
eventually grep -q seats backend
modes=(mirror lockstep)
for seat in 0 1; do
  timeout 150 "$bin/phalanx-client" --connect "127.0.0.1:$game" --mode "${modes[seat]}" --json \
    --token "$(head -1 backend | jq -r ".seats[$seat].token")" </dev/null >client$seat 2>client$seat.log &
  pids+=($!)
done

eventually grep -q '"started"' first.log
stop_container || fail "SIGTERM did not end in exit code 0: $(cat first.log)"
has first.log 'suspended on tick'
if check_health &>/dev/null; then fail "the health check passes with no server"; fi
start_container second.log
for pid in "${pids[@]}"; do wait "$pid" || fail "a client or the backend failed: $(cat ./*.log)"; done
has second.log 'taken over on tick'

result=$(tail -1 backend)
for seat in 0 1; do
  jq -e --argjson result "$result" '.hash == $result.hash and .ticks == $result.ticks and .desyncs == []' client$seat >/dev/null ||
    fail "client $seat did not end on the result: $(cat client$seat)"
done
stop_container
fetch_recording m1.phx
exits 0 "$bin/phalanx" replay verify m1.phx
has out "$(jq -r .hash <<<"$result")"
wrote_only_to_the_volume || fail "the server wrote outside its volume"

grep -ho 'suspended on tick [0-9]*' first.log
cat client0 client1 out
echo "The image is $(image_megabytes) MB, and a match lived through its restart."

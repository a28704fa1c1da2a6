#!/usr/bin/env bash
# Uses phalanx serve, phalanx-client and phalanx demo as a person at a shell would.
set -euo pipefail
phalanx=$1 client=$2 tests=$3
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"

hash=$("$phalanx" run "$tests/bench/skirmish.toml" --json | grep -o '"hash":"[0-9a-f]*"')
for mode in mirror lockstep; do
  serve "$tests/bench/skirmish.toml" --wait-for 1 --speed 1000 --once
  exits 2 "$client" --connect "$address" --match other
  exits 2 "$client" --connect "$address" --team 9
  exits 3 "$phalanx" serve "$tests/bench/skirmish.toml" --listen "$address"
  exits 0 "$client" --connect "$address" --spectate --mode $mode --corrupt-at 1 --json
  has out "$hash"
  has out '"desyncs":[{"tick":1,"table":"units","row":1,"key":[1],"column":"base.hp","client":401,"server":400}]'
  server_exits_cleanly
  has results "$hash"
done
exits 0 "$phalanx" replay verify replays/skirmish-2.phx --json
has out "$hash"

serve "$tests/server/scenarios/turns.toml" --once
printf 'wait\nend_turn\n' | "$client" --connect "$address" --team 2 >other &
exits 0 "$client" --connect "$address" --team 1 <<<$'attack 2 1\nattack 1 2\nend_turn\nwait\nattack 1 2'
wait $!
has out 'attack 2 1: refused, not_your_unit'
has out 'team 1 wins'
has other "team 2's turn (yours)"
server_exits_cleanly

# A second signal cuts the grace short, and the next process needs no scenario to go on.
for signal in INT TERM; do
  serve "$tests/server/scenarios/turns.toml" --wait-for 1 --replays $signal --grace 250
  "$client" --connect "$address" --spectate --reconnect-for 0 >out 2>err &
  await_log started
  kill -$signal $server
  await_log draining
  kill -$signal $server
  code=0 && wait $! || code=$?
  ((code == 3)) || fail "the client's exit code was $code"
  has err suspended
  server_exits_cleanly

  serve --replays $signal --once --return-time 0
  exits 0 "$client" --connect "$address" --team 1 <<<surrender
  server_exits_cleanly
  has results '"reason":"surrender"'
  exits 0 "$phalanx" replay verify $signal/turns.phx
done

exits 2 "$phalanx" serve "$tests/bench/skirmish.toml" --listen nowhere
exits 2 "$phalanx" serve "$tests/bench/skirmish.toml" --listen 127.0.0.1:0 --speed 0
exits 2 "$phalanx" serve missing.toml --listen 127.0.0.1:0
serve --admin 127.0.0.1:0 --admin-token-file <(echo sesame) --keep-bytes 1kB --min-free-disk-bytes 1000000000000000000
read -r _ _ admin <&3
await_log 'retention removed recordings: 3;'
PHALANX_ADMIN=$admin exits 0 "$phalanx" health
while "$phalanx" health --admin "$admin" --ready >out; do sleep 0.1; done
has out disk_full
exits 1 "$phalanx" health --admin "$admin" --ready
kill $server
server_exits_cleanly
exits 1 "$phalanx" health --admin "$admin"

exits 0 "$phalanx" demo
has out 'caught and mended'

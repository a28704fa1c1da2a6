#!/usr/bin/env bash
# A recording of a match with players, served again to ordinary clients, and turned into a test.
set -euo pipefail
phalanx=$1 client=$2 tests=$3
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"

serve "$tests/server/scenarios/turns.toml" --once --wait-for 1 --return-time 0
exits 0 "$client" --connect "$address" --team 1 <<<$'attack 2 1\nattack 1 2\nend_turn\nsurrender'
server_exits_cleanly
has results '"reason":"surrender"'
hash=$(grep -o '"hash":"[0-9a-f]*"' results)
before=$(ls replays)

for mode in mirror lockstep; do
  serve replays/turns.phx --once
  exits 0 "$client" --connect "$address" --team 2 --mode $mode --corrupt-at 1 --json <<<$'surrender\nend_turn'
  has out "$hash"
  has out '"desyncs":[{"tick":1,'
  server_exits_cleanly
  has results '"winner":2,"ending":"running","reason":"surrender"'
done
[[ $(ls replays) == "$before" ]] || fail "it left files among the recordings: $(ls replays)"

exits 0 "$phalanx" replay extract replays/turns.phx
has out 'It passes, on the recorded hash.'
has turns.toml 'unit = 1, attack = 2'

printf x | dd of=replays/turns.phx bs=1 seek=200 conv=notrunc status=none
exits 1 "$phalanx" serve replays/turns.phx --listen 127.0.0.1:0
has err damaged

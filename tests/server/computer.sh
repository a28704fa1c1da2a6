#!/usr/bin/env bash
# Plays against the computer with phalanx serve, as a person at a shell would.
set -euo pipefail
phalanx=$1 client=$2 tests=$3
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"
turns=$tests/server/scenarios/turns.toml

# Two blows win, so the computer beats a player who only passes.
serve "$turns" --computer 2 --once
exits 2 "$client" --connect "$address" --team 2
exits 0 "$client" --connect "$address" <<<$'end_turn\nwait\nend_turn'
server_exits_cleanly
has results '"winner":2,"ending":"victory"'
hash=$(grep -o '"hash":"[0-9a-f]*"' results)

# The recording holds no command of the computer's, and still plays again.
serve replays/turns.phx --speed 100 --once
exits 0 "$client" --connect "$address" --mode lockstep --json </dev/null
server_exits_cleanly
has out "$hash"

serve "$turns" --computer 1,2 --speed 100 --once
server_exits_cleanly
has results '"winner":1,"ending":"victory"'

# The computer's deployment changes the set-up, and a restart must still know the match for its scenario's.
deployed=$tests/server/scenarios/allies-deployed.toml
serve "$deployed"
kill $server
server_exits_cleanly
serve "$deployed" --once --return-time 0
for seat in 1 2; do "$client" --connect "$address" --seat $seat <<<surrender >"seat$seat" 2>&1 & done
server_exits_cleanly
wait
has results '"match":"allies-deployed",'

exits 2 "$phalanx" serve "$turns" --listen 127.0.0.1:0 --computer 3
has err 'there is no seat 3'
exits 2 "$phalanx" serve --admin 127.0.0.1:0 --listen 127.0.0.1:0 --computer 1
has err '--computer needs a scenario'

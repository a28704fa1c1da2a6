#!/usr/bin/env bash
# The example game's own programs work, and the stock ones say what they lack.
set -euo pipefail
bin=$1 duel=$2
phalanx=$bin/own-game
# shellcheck source=tests/support/shell.sh
source "$(dirname "$0")/../support/shell.sh"

exits 0 "$phalanx" test "$duel"
exits 2 "$bin/phalanx" test "$duel"
has err "unknown component 'momentum'"

serve "$duel" --wait-for 2 --speed 1000 --once
exits 3 "$bin/phalanx-client" --connect "$address" --mode lockstep
has err 'component momentum'
"$bin/phalanx-client" --connect "$address" --spectate --mode mirror &
exits 0 "$bin/own-game-client" --connect "$address" --team 1 --mode lockstep --json
has out '"desyncs":[]'
has out '"winner":1'
wait $!
server_exits_cleanly

exits 0 "$phalanx" replay verify replays/duel.phx
exits 3 "$bin/phalanx" replay verify replays/duel.phx --json
has out 'component momentum'
exits 0 "$bin/phalanx" replay show replays/duel.phx --tick 1
has out '"effect":"rallied"'

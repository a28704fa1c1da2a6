#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/FogTest.cs"
"$phalanx" run "$root/tests/client/dusk.toml" --record dusk.phx
serve dusk.phx --speed 5 --once
exits 0 timeout 60 "${csharp[@]}" "$address"
server_exits_cleanly

serve "$root/tests/client/dusk.toml" --speed 5 --wait-for 1 --once
exits 0 timeout 60 "$build/bin/phalanx-client" --connect "$address" --team 1 --mode lockstep </dev/null
server_exits_cleanly
has out "going on as a mirror, since a team's view under fog is too little to simulate"
has out "under fog: team 1's view"
has out 'tick 2: rogue 4 comes into sight at cell 5 1'
has out 'tick 20: rogue 4 leaves sight at cell 5 1'
has out 'tick 40: rogue 4 is found dead at cell 33 1'

serve "$root/tests/client/dusk.toml" --speed 5 --wait-for 0 --once
exits 0 timeout 60 "$build/bin/phalanx-client" --connect "$address" --spectate --json
server_exits_cleanly
grep -qE '"view":null,"delay_ticks":[1-9].*"end_verified":true' out || fail "it was not kept behind: $(cat out)"

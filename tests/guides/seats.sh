#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/SeatsTest.cs"
for scenario in allies initiative; do
  serve "$root/tests/client/$scenario.toml" --replays "$scenario" --grace 0
  exits 0 timeout 60 "${csharp[@]}" "$scenario" "$address"
  kill "$server"
  server_exits_cleanly
done

# Two people play a whole game against the computer by typing. The third blow, in the second round, wins.
serve "$root/tests/client/initiative.toml" --speed 10 --once
play() { timeout 60 "$build/bin/phalanx-client" --connect "$address" --seat "$1" >"seat$1"; }
printf '%s\n' wait $'say go \e[2J left' 'attack 3 1' 'attack all 3' end_turn wait units 'attack 1 3' | play 1 &
first=$!
printf '%s\n' wait 'attack 2 3' end_turn | play 2
wait "$first"
server_exits_cleanly
has seat1 'seat 3: team 2, the computer'
has seat1 "knight 1's turn (yours)"
has seat1 'attack 3 1: refused, not_your_unit'
has seat1 'knight 3: attack knight'
has seat1 'the computer ends the turn of seat 3'
has seat1 'knight 3: team 2, seat 3, at 1 0, 10 of 30 hp'
has seat2 'seat 1 says to the team: go ?[2J left'
has seat2 "knight 2's turn (yours)"
has seat2 'team 1 wins'

# A recording from before there were seats has one for each team.
tar -xzf "$root/tests/released/format-1.tar.gz" recordings/tactics.phx
serve recordings/tactics.phx --speed 50 --once
printf '%s\n' seats units | play 2
server_exits_cleanly
has seat2 'seat 2: team 2, you'
has seat2 ': team 2, seat 2, at '
has seat2 "team 2's turn (yours)"

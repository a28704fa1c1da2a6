#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/LivesTest.cs"
"$phalanx" run "$root/tests/client/coven.toml" --ticks 50 --record short.phx
serve short.phx --speed 5 --once
exits 0 timeout 60 "${csharp[@]}" "$address"
server_exits_cleanly

"$phalanx" run "$root/tests/client/coven.toml" --record coven.phx
serve coven.phx --speed 20 --once
timeout 60 "$build/bin/phalanx-client" --connect "$address" </dev/null >told
server_exits_cleanly
has told 'tick 10: ogre 3 takes the form of sheep'
has told 'tick 12: ogre 4 now fights for team 1'
has told 'tick 64: imp 5 rises, raised by witch 1'
has told 'tick 66: totem 6 is dismissed'

# Nothing here ends within the battle, so the list is the same whenever it is asked for.
cat >still.toml <<'END'
ticks = 9000
spawn = [{ unit = "imp", team = 1, at = [0, 0] }, { unit = "imp", team = 2, at = [4, 2] }]
command = [{ tick = 1, unit = 2, apply = "pact" }, { tick = 2, unit = 2, apply = "doom" }]
[unit.imp]
[effect.doom]
components = [{ kind = "trigger", on = "apply", do = [{ damage = 100 }] }]
[effect.pact]
components = [{ kind = "trigger", on = "death", do = [{ zone = "ash", radius = 2, duration = "permanent" }, { raise = 1, after = "400s" }] }]
[effect.ash]
END
serve still.toml --wait-for 1 --grace 0
printf '%s\n' 'wait 5' units quit | timeout 60 "$build/bin/phalanx-client" --connect "$address" >told
has told 'imp 2: team 2, dead at 4 2, rises on tick 12002'
has told 'zone of ash: team 2, for enemies, at 4 2, radius 2'

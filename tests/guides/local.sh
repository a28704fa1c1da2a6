#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

exits 0 "$phalanx" compile "$root/content/packs/autobattler/demo.toml"
exits 0 timeout 120 "$build/tests/bin/guide-c" --local demo.phxs c.phx 50
# The machine's speed decides on which tick a command runs, and on some of them the unit is taunted.
has out ': done'
hash=$(grep -oP 'hash \K\w+' out)
exits 0 "$phalanx" replay verify c.phx --scenario demo.phxs
has out "Hash $hash"
has out 'The player had seat 1'
exits 2 "$build/tests/bin/guide-c" --local c.phx other.phx
has out 'not a compiled scenario'

compile_csharp "$root/tests/guides/LocalTest.cs"
exits 0 "$phalanx" compile "$root/content/packs/tactics/mission.toml"
exits 0 timeout 120 "${csharp[@]}"
exits 0 "$phalanx" replay verify demo.phx --scenario demo.phxs --seed 9
has out 'The player had seat 2'
exits 0 "$phalanx" replay verify mission.phx --scenario mission.phxs
has out 'Ending: victory, for team 2'

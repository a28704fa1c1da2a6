#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/OptionsTest.cs"
serve "$root/tests/server/scenarios/reach.toml" --wait-for 1 --turn-time 100 --grace 0
exits 0 timeout 60 "${csharp[@]}" "$address"

# This goes on in the same turn, in which the knight has cast its curse.
printf '%s\n' 'options 1' 'move 1 cell 1 0' 'options 1' 'options 2' quit |
  timeout 60 "$build/bin/phalanx-client" --connect "$address" --team 1 >told
has told 'the options of knight 1'
has told '  move: cell 0 0 (0 ap), cell 1 0 (1 ap)'
has told '  move: cell 1 0 (0 ap)'
has told '  attack: not_for_players'
has told '  curse (range 9, 1 ap, cooldown 2 turns): cooling_down for 2 turns'
has told 'options 2: refused, not_your_unit'

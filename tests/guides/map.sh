#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/MapTest.cs"
serve "$root/tests/client/keep.toml" --wait-for 1 --once
exits 0 timeout 60 "${csharp[@]}" "$address"
server_exits_cleanly

serve "$root/tests/client/keep.toml" --wait-for 1 --once
timeout 60 "$build/bin/phalanx-client" --connect "$address" --team 1 </dev/null >lines.txt
grep -q 'tick 10: post 2 turns 1 cell into floor' lines.txt
server_exits_cleanly

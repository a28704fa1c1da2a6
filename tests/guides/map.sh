#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"

mcs -nologo -codepage:utf8 -warn:4 -warnaserror -out:test.exe "$root"/client/unity/Runtime/*.cs "$root/tests/guides/MapTest.cs"
serve "$root/tests/client/keep.toml" --wait-for 1 --once
LD_LIBRARY_PATH=$build/lib exits 0 timeout 60 mono test.exe "$address"
server_exits_cleanly

serve "$root/tests/client/keep.toml" --wait-for 1 --once
timeout 60 "$build/bin/phalanx-client" --connect "$address" --team 1 </dev/null >lines.txt
grep -q 'tick 10: post 2 turns 1 cell into floor' lines.txt
server_exits_cleanly

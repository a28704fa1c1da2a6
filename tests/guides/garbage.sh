#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/GarbageTest.cs"
serve "$root/tests/guides/garbage.toml" --wait-for 1 --speed 4 --grace 0
exits 0 timeout 120 "${csharp[@]}" "$address"
cat out

#!/usr/bin/env bash
# The shared library exports what its header declares, and no other symbol.
set -euo pipefail
declared=$(grep -oP '^PHX_API .*?\Kphx_\w+(?=\()' "$2/client/c/include/phalanx/phalanx.h" | sort)
[[ -n $declared ]]
diff <(echo "$declared") <(nm -D --defined-only "$1/lib/libphalanx.so" | awk '$2 != "A" { sub("@.*", "", $3); print $3 }' | sort)

#!/usr/bin/env bash
# Plays field-100k in Phalanx and in the hand-written EnTT battle by turns, and prints the median ratio.
set -euo pipefail
cd "$(dirname "$0")/../.."
rounds=${1:-3}

# Debian 12 does not package EnTT.
if [[ ! -d build/entt/include ]]; then
  command -v micromamba >/dev/null || {
    echo "The yardstick needs EnTT: install micromamba, or put EnTT's headers in build/entt/include." >&2
    exit 3
  }
  micromamba create -q -y -p "$PWD/build/entt" -c conda-forge entt >&2
fi
[[ build/entt/battle -nt tests/bench/entt_battle.cpp ]] ||
  g++ -std=c++20 -O3 -march=native -DNDEBUG -DENTT_ID_TYPE=std::uint64_t -Ibuild/entt/include \
    tests/bench/entt_battle.cpp -o build/entt/battle

for ((round = 0; round < rounds; ++round)); do
  jq -cn --argjson entt "$(build/entt/battle 41 600)" \
    --argjson ours "$(build/release/bin/phalanx bench tests/bench/field-100k.toml --threads 1 --json)" \
    '{phalanx_ns: $ours.ns_per_unit_tick, entt_ns: $entt.ns_per_unit_tick,
      ratio: ($ours.ns_per_unit_tick / $entt.ns_per_unit_tick * 100 | round / 100),
      phalanx_survivors: $ours.survivors, entt_survivors: $entt.survivors}'
done | jq -s 'sort_by(.ratio) | .[length / 2 | floor] + {all_ratios: map(.ratio)}'

#!/usr/bin/env bash
# The four guides' programs play one match. Each has a desync planted, and the server is replaced half way.
set -euo pipefail
build=$1 root=$2 match=$3 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root"/client/unity/Samples~/Console/*.cs
serve "$root/tests/guides/$match.toml" --speed 2 --grace 0 --once
languages=(cpp c csharp typescript)
players=()
play() { timeout 120 "${@:3}" "$address" "$2" >"$1" & players+=($!); }
play cpp 21 "$build/tests/bin/guide-cpp"
play c 22 "$build/tests/bin/guide-c"
play csharp 23 "${csharp[@]}"
play typescript 24 node "$root/client/typescript/dist/example/game.js"

for i in "${!languages[@]}"; do
  until grep -q '^command 2: done' "${languages[i]}"; do
    kill -0 "${players[i]}" || fail "${languages[i]} stopped: $(cat "${languages[i]}")"
    sleep 0.05
  done
done
kill "$server"
server_exits_cleanly
"$phalanx" serve --listen "$address" --once --resume-wait 60 --json >results 2>log2 &
server=$!
for player in "${players[@]}"; do wait "$player" || fail "a client failed: $(tail "${languages[@]}")"; done
server_exits_cleanly

exits 0 "$phalanx" replay verify "replays/$match.phx"
tick=21
for language in "${languages[@]}"; do
  has "$language" "desync on tick $((tick++)): units base.hp"
  [[ $(grep -c '^desync' "$language") == 1 ]] || fail "$language found another desync"
  has "$language" 'link: reconnecting'
  for command in 1 2 3 4 5; do has "$language" "command $command: done"; done
  view=()
  [[ $match != *fog ]] || view=(--team "$(grep -oP '^joined as team \K\d' "$language")")
  exits 0 "$phalanx" replay show "replays/$match.phx" --tick 509 "${view[@]}"
  hash=$(grep -oP '"hash":"\K\w+' out)
  echo "$hash" >>hashes
  has "$language" "ended on tick 509: finished, hash $hash, 508 ticks verified"
done
[[ $(grep -h '^joined' "${languages[@]}" | sort -u | wc -l) == 4 ]] || fail "they did not take four seats"
if [[ $match == *fog ]]; then
  [[ $(sort -u hashes | wc -l) == 4 ]] || fail "they did not get four views"
  # Each program ordered its unit 1, which in the battle is another unit for each team.
  for unit in 1 3 5 7; do
    exits 0 "$phalanx" replay explain "replays/$match.phx" --unit $unit
    grep -qE "team $((unit / 2 + 1)) orders \w+ $unit: attack" out || fail "unit $unit got no order: $(grep orders out)"
  done
  exit
fi
for language in c csharp; do diff <(grep '^unit' cpp) <(grep '^unit' $language); done
# Four archers strike once a second for 17 seconds.
has cpp ' has venom @68'

#!/usr/bin/env bash
# The four guides' programs play one match. Each has a desync planted, and the server is replaced half way.
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"

mcs -nologo -langversion:7 -warn:4 -warnaserror -out:game.exe "$root"/client/unity/{Runtime,Samples~/Console}/*.cs
serve "$root/tests/guides/four-teams.toml" --speed 2 --grace 0 --once
languages=(cpp c csharp typescript)
players=()
play() { timeout 120 "${@:3}" "$address" "$2" >"$1" & players+=($!); }
play cpp 21 "$build/tests/bin/guide-cpp"
play c 22 "$build/tests/bin/guide-c"
LD_LIBRARY_PATH=$build/lib play csharp 23 mono game.exe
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

exits 0 "$phalanx" replay verify replays/four-teams.phx --json
hash=$(grep -oP '"hash":"\K\w+' out)
tick=21
for language in "${languages[@]}"; do
  has "$language" "desync on tick $((tick++)): units base.hp"
  [[ $(grep -c '^desync' "$language") == 1 ]] || fail "$language found another desync"
  has "$language" 'link: reconnecting'
  for command in 1 2 3 4 5; do has "$language" "command $command: done"; done
  has "$language" "ended on tick 509: finished, hash $hash, 508 ticks verified"
done
[[ $(grep -h '^joined' "${languages[@]}" | sort -u | wc -l) == 4 ]] || fail "they did not take four seats"
for language in c csharp; do diff <(grep '^unit' cpp) <(grep '^unit' $language); done
# Four archers strike once a second for 17 seconds.
has cpp ' has venom#68'

#!/usr/bin/env bash
# A release's clients play scenarios with no `seat` on this build's server.
# usage: released-clients.sh BUILD_FOLDER SOURCE_FOLDER RELEASE_FOLDER
# The last has the release's source, with its TypeScript client built, and phalanx-client in build/bin.
set -euo pipefail
build=$1 root=$2 release=$3 phalanx=$1/bin/phalanx
files=$root/tests/package/released-clients
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"

# terminal TEAM SCENARIO and typescript TEAM SCENARIO each give an order to an enemy, and then fight.
terminal() {
  local own=$1 enemy=$((3 - $1)) lines
  lines=(wait "stop $enemy" "attack $own $enemy")
  if [[ $2 != waves ]]; then
    # Of each two blows, the one that has a living target lands.
    for _ in {1..12}; do lines+=("attack $own 3" end_turn wait "attack $own $enemy"); done
  fi
  printf '%s\n' "${lines[@]}" | timeout 120 "$release/build/bin/phalanx-client" --connect "$address" --team "$1"
}
typescript() { timeout 120 node "$files/player.mjs" "$release/client/typescript/dist/src/index.js" "$address" "$1"; }

# Sets $ticks and $hash from the recording, which must prove itself.
finish() {
  server_exits_cleanly
  exits 0 "$phalanx" replay verify replays/*.phx --json
  ticks=$(jq .ticks out) hash=$(jq -r .hash out)
  rm -r replays
}
check() {
  local file
  for file; do
    has "$file" "$ticks ticks, $ticks verified"
    has "$file" "hash $hash"
    has "$file" not_your_unit
    has "$file" 'done'
  done
}

for scenario in waves turns initiative; do
  serve "$files/$scenario.toml" --speed 10 --once
  typescript 2 >second &
  second=$!
  terminal 1 $scenario >first
  wait "$second"
  finish
  check first second
  echo "$scenario: the terminal client against the TypeScript client, $ticks ticks verified"

  for client in terminal typescript; do
    serve "$files/$scenario.toml" --speed 10 --once --computer 2
    $client 1 $scenario >first
    finish
    check first
    echo "$scenario: $client against the computer, $ticks ticks verified"
  done
done

# Programs that were built against the release's C header and C# package run on this build's library.
cc -I "$release/client/c/include" "$release/examples/c/game.c" -L "$build/lib" -lphalanx -o game
mcs -nologo -out:game.exe "$release"/client/unity/{Runtime,Samples~/Console}/*.cs
for program in ./game 'mono game.exe'; do
  serve "$files/waves.toml" --speed 10 --once --computer 2
  read -ra words <<<"$program"
  LD_LIBRARY_PATH=$build/lib timeout 120 "${words[@]}" "$address" >first
  finish
  has first 'command 1: done'
  has first "hash $hash, $ticks ticks verified"
  echo "waves: $program on this library against the computer, $ticks ticks verified"
done

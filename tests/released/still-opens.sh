#!/usr/bin/env bash
# Opens what users may have stored with a release. Each archive here holds that release's packs, a recording of each,
# two from a server, and what they held. Add an archive for each release, and never change an old one.
set -euo pipefail
phalanx=$1/phalanx client=$1/phalanx-client tests=$2
# shellcheck source=tests/support/shell.sh
source "$tests/support/shell.sh"

for archive in "$tests"/released/format-*.tar.gz; do
  rm -rf stored && mkdir stored && tar -xzf "$archive" -C stored
  exits 0 "$phalanx" check stored/packs
  # Every expectation still holds, but for those that are listed beside the archive as resting on a fault.
  "$phalanx" test stored/packs >out || true
  has out " passed, "
  ! grep -q '^ERROR' out || fail "a scenario of $archive does not load"
  diff <(sed -n 's|^  stored/packs/||p' out) <(sed '/^#/d' "${archive%.tar.gz}-corrected.txt") ||
    fail "other expectations of $archive are unmet than those that are listed"
  [[ $(wc -l <stored/recordings.txt) -ge 6 ]] || fail "$archive lists too few recordings"
  while read -r file revision last_tick hash events; do
    exits 0 "$phalanx" replay show "stored/$file" --tick "$last_tick"
    has out "\"hash\":\"$hash\""
    exits 0 "$phalanx" replay events "stored/$file"
    [[ $(wc -l <out) == "$events" ]] || fail "$file has lost or gained events"
    # Only the same revision can run the commands again.
    if [[ $("$phalanx" --version) == *"revision $revision)" ]]; then code=0; else code=3; fi
    exits $code "$phalanx" replay verify "stored/$file"
    # Any revision is served to mirror clients. This one wants a snapshot too, to mend a desync.
    serve "stored/$file" --once --speed 1000 --max-send-queue-bytes 100000000
    exits 0 "$client" --connect "$address" --spectate --corrupt-at 1 --json </dev/null
    has out "\"hash\":\"$hash\""
    has out '"desyncs":[{"tick":1,'
    server_exits_cleanly
  done <stored/recordings.txt
done

#!/usr/bin/env bash
# outside.sh DEB uses Phalanx as one who has no checkout would: it installs the package, and builds clients against
# it and from a git URL. It needs root, and takes the package off again.
set -euo pipefail
deb=$(realpath "$1") checkout=$(realpath "$(dirname "$0")/../..")

if [[ ${2:-} != --hidden ]]; then
  ! dpkg-query -W -f '${db:Status-Status}' phalanx 2>/dev/null | grep -qx installed ||
    { echo "A package called phalanx is installed already, and this test would remove it." >&2 && exit 3; }
  # In a namespace of its own, an empty folder can cover the checkout without disturbing anyone.
  exec unshare --mount bash "$0" "$deb" --hidden
fi

phalanx=phalanx
# shellcheck source=tests/support/shell.sh
source "$checkout/tests/support/shell.sh"
trap '[[ -z $server ]] || kill "$server"; dpkg --purge phalanx >/dev/null; rm -r "$PWD"' EXIT
dpkg --install "$deb" >/dev/null
git -c safe.directory='*' clone -q --bare "$checkout" phalanx.git
mount -t tmpfs none "$checkout"
PATH=/usr/bin:/usr/sbin:/bin:/sbin

exits 0 phalanx demo
has out 'caught and mended'
exits 0 phalanx init game
exits 0 phalanx test game
[[ -f /usr/share/phalanx/proto/phalanx/v1/wire.proto && -f /usr/share/phalanx/unity/package.json ]]
cp -r /usr/share/doc/phalanx/examples .

# plays PROJECT [CMAKE_OPTION...]
plays() {
  exits 0 cmake -S "examples/$1" -B "build-$1" -G Ninja "${@:2}"
  exits 0 cmake --build "build-$1"
  serve game/demo.toml --wait-for 1 --speed 20 --once
  exits 0 "build-$1/game" "$address" 20
  has out 'desync on tick 20: units base.hp'
  has out ': finished, hash'
  server_exits_cleanly
  echo "examples/$1 built, and verified a battle."
}
plays c
plays cpp
plays fetch-content -DPHALANX_URL="file://$PWD/phalanx.git" -DPHALANX_TAG="$(git -C phalanx.git rev-parse HEAD)" \
  -DCMAKE_UNITY_BUILD=ON

exits 0 cmake -S examples/own-game -B build-own-game -G Ninja
exits 0 cmake --build build-own-game
exits 0 build-own-game/own-game test examples/own-game/duel.toml
echo "examples/own-game built a server of its own, and passed its test."

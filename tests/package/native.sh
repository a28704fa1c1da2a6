#!/usr/bin/env bash
# Uses what `./dev native` has built for one platform, as a game would.
# usage: native.sh PHALANX SOURCE_FOLDER PLATFORM RELEASE_FOLDER
# The last has a release's source, and its C library in build/lib.
set -euo pipefail
phalanx=$1 root=$2 platform=$3 release=$4
sdk=$root/build/native/phalanx unity=$root/build/native/com.phalanx.client files=$root/tests/package
libraries=$sdk/$platform
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
unset SSL_CERT_FILE SSL_CERT_DIR

say() { echo "$platform: $*"; }
declared() { grep -oP '^PHX_API .*?\Kphx_\w+(?=\()' "$sdk/include/phalanx/phalanx.h" | sort; }
only() { ! grep -vxE "$1" || fail "the library needs more than $1"; }

check_linux_symbols() {
  "$tools-objdump" -p "$plug_in" | awk '$1 == "NEEDED" { print $2 }' >needed
  has needed libc.so.6
  only '(libc|libm|libstdc\+\+|libgcc_s|ld-linux-[a-z0-9-]+)\.so\.[0-9]' <needed
  diff <(declared) <("$tools-nm" -D --defined-only "$plug_in" | awk '$2 != "A" { sub("@.*", "", $3); print $3 }' | sort)
  diff <(declared) <("$tools-nm" -g --defined-only "$libraries/static/libphalanx.a" | awk 'NF == 3 { print $3 }' | sort)
}

check_windows_symbols() {
  llvm-readobj-19 --coff-imports "$plug_in" | sed -n 's/^ *Name: //p' | tr '[:upper:]' '[:lower:]' >needed
  has needed kernel32.dll
  only '(advapi32|bcrypt|crypt32|kernel32|msvcrt|mswsock|user32|ws2_32)\.dll' <needed
  diff <(declared) <(llvm-readobj-19 --coff-exports "$plug_in" | sed -n 's/^ *Name: //p' | sort)
}

# The two set_up functions build the C example against each library, and set $run to what runs it.
set_up_linux() {
  tools=${platform#linux-}-linux-gnu
  run=(env "LD_LIBRARY_PATH=$libraries")
  if [[ $platform == *aarch64 ]]; then
    plug_in=$unity/Plugins/EmbeddedLinux/ARM64/libphalanx.so
    run+=(qemu-aarch64 -L "/usr/$tools")
  else
    plug_in=$unity/Plugins/Linux/x86_64/libphalanx.so
  fi
  cmp "$plug_in" "$libraries/libphalanx.so"
  "$tools-gcc" -I "$sdk/include" "$root/examples/c/game.c" -L "$libraries" -lphalanx -o game
  "$tools-gcc" -I "$sdk/include" "$root/examples/c/game.c" "$libraries/static/libphalanx.a" -lstdc++ -lm -o game-static
  game=./game static_game=./game-static
}

# In a namespace of its own, a program sees Fedora's bundle and none of Debian's.
trust_on_linux() {
  local bundle=/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem
  run=(unshare --map-root-user --mount sh -ec
    "mount -t tmpfs none /etc; install -D cert.pem $bundle; exec \"\$@\"" sh "${run[@]}")
}

set_up_windows() {
  compiler=x86_64-w64-mingw32-gcc-posix plug_in=$unity/Plugins/Windows/x86_64/phalanx.dll
  export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  trap '[[ -z $server ]] || kill "$server"; wineserver --wait; rm -r "$PWD"' EXIT
  run=(wine)
  cp "$plug_in" .
  $compiler -I "$sdk/include" "$root/examples/c/game.c" "$libraries/phalanx.lib" -o game.exe
  $compiler -I "$sdk/include" "$root/examples/c/game.c" "$libraries/static/libphalanx.a" -static -lstdc++ -lws2_32 \
    -lmswsock -lcrypt32 -o game-static.exe
  game=game.exe static_game=game-static.exe
  exits 0 wine wineboot
}

trust_on_windows() {
  $compiler "$files/trust-on-windows.c" -lcrypt32 -o trust.exe
  openssl x509 -in cert.pem -outform der -out cert.der
  local code_signing=1.3.6.1.5.5.7.3.3 servers=1.3.6.1.5.5.7.3.1
  local key="HKLM\\Software\\Microsoft\\SystemCertificates\\Root\\Certificates\\"
  key+=$(sha1sum <cert.der | cut -c 1-40)
  exits 0 wine trust.exe cert.der $code_signing
  is_refused battle.test 'self-signed certificate'
  exits 0 wine reg delete "$key" /f
  exits 0 wine trust.exe cert.der $servers
  is_refused other.test 'hostname mismatch'
  exits 0 wine reg delete "$key" /f
  exits 0 wine trust.exe cert.der
}

# ended_as_recorded OUTPUT
ended_as_recorded() {
  server_exits_cleanly
  exits 0 "$phalanx" replay verify replays/*.phx --json
  has "$1" "ended on tick $(jq .ticks out): finished, hash $(jq -r .hash out)"
  rm -r replays
}

# is_refused SERVER_NAME CAUSE
is_refused() {
  exits 1 timeout 120 "${run[@]}" "$game" "$address" 0 "$1"
  has out "$2"
}

# The server is replaced half way.
plays_through_a_desync_and_a_restart() {
  timeout 120 "${run[@]}" "$game" "$address" 20 battle.test >played &
  local player=$!
  until grep -qs '^command 2: done' played; do
    kill -0 $player || fail "the game stopped: $(cat played)"
    sleep 0.05
  done
  kill "$server"
  server_exits_cleanly
  "$phalanx" serve --listen "$address" "${tls[@]}" --once --resume-wait 60 --json >results 2>log2 &
  server=$!
  wait $player || fail "the game failed: $(cat played)"
  has played 'desync on tick 20: units base.hp'
  has played 'link: reconnecting'
  has played 'command 5: done'
  has played '508 ticks verified'
  ended_as_recorded played
}

# plays PROGRAM...
plays() {
  serve "$files/native.toml" --wait-for 1 --speed 10 --once
  timeout 120 "$@" "$address" 20 >played || fail "$* failed: $(cat played)"
  has played 'desync on tick 20: units base.hp'
  ended_as_recorded played
}

# plays_alone SCENARIO PROGRAM...
plays_alone() {
  exits 0 "$phalanx" compile "$root/content/packs/$1" --ticks 1500 -o local.phxs
  timeout 600 "${@:2}" --local local.phxs local.phx 1000 >played || fail "$* failed: $(cat played)"
  has played 'command 1: '
  exits 0 "$phalanx" replay verify local.phx --scenario local.phxs --json
  has played "ended on tick $(jq .ticks out): finished"
  has played ", $(jq .ticks out) ticks verified"
  say "${*: -1} played $1 with no server, and this machine verified its $(jq .ticks out) ticks"
  rm local.phx
}

"set_up_${platform%%-*}"
"check_${platform%%-*}_symbols"
say "exports the $(declared | wc -l) functions of its header, and needs $(xargs <needed)"

(cd "$unity" && find . -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -print) | while read -r asset; do
  [[ -f $unity/$asset.meta ]] || fail "Unity would ignore $asset, which has no .meta file"
done
[[ -z $(find "$unity" -name '*.meta' -exec grep -h '^guid' {} + | sort | uniq -d) ]] || fail "two assets have one guid"

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=DNS:battle.test \
  -keyout key.pem -out cert.pem 2>/dev/null
tls=(--tls-cert cert.pem --tls-key key.pem)
serve "$files/native.toml" "${tls[@]}" --wait-for 1 --speed 2 --grace 0 --once
is_refused battle.test 'self-signed certificate'
"trust_on_${platform%%-*}"
is_refused other.test 'hostname mismatch'
plays_through_a_desync_and_a_restart
say "trusts the system's store alone, and played over TLS through a desync and a reconnect"

plays "${run[@]}" "$static_game"
say "the static library played through a desync"

for program in "$game" "$static_game"; do
  plays_alone autobattler/demo.toml "${run[@]}" "$program"
  has played "hash $(jq -r .hash out)"
done
# This one has a map and fog, under which the player is told only the hash of its team's view.
plays_alone lanes/two-against-two.toml "${run[@]}" "$game"

if [[ $platform == linux-x86_64 ]]; then
  cc -I "$release/client/c/include" "$release/examples/c/game.c" -L "$release/build/lib" -lphalanx -o released-game
  mcs -nologo -out:released-game.exe "$release"/client/unity/{Runtime,Samples~/Console}/*.cs
  mcs -nologo -codepage:utf8 -out:package-game.exe "$unity"/{Runtime,Samples~/Console}/*.cs
  plays env "LD_LIBRARY_PATH=$libraries" ./released-game
  for program in released-game.exe package-game.exe; do plays env "LD_LIBRARY_PATH=${plug_in%/*}" mono $program; done
  say "the release's C and C# examples played on it unchanged, and so did the Unity package's sample under Mono"
fi

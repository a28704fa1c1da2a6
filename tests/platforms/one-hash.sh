#!/usr/bin/env bash
# one-hash.sh PLATFORM... builds `sim` for each, such as aarch64-clang-O3, and holds the hash of every tick of every
# shipped scenario and case against that of the release build.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=build/platforms
scenarios=(content/packs tests/cases tests/bench/skirmish.toml)

check_platform() {
  local name=$1 program=$out/$1 compile run=()
  case ${name%-O?} in
    x86_64-gcc) compile=(g++) ;;
    x86_64-clang) compile=(clang++-19) ;;
    aarch64-gcc) compile=(aarch64-linux-gnu-g++ -static) run=(qemu-aarch64) ;;
    aarch64-clang) compile=(clang++-19 --target=aarch64-linux-gnu -static) run=(qemu-aarch64) ;;
    wasm-clang)
      compile=(clang++-19 --target=wasm32-wasi -fno-exceptions '-Wl,-z,stack-size=1048576')
      run=(node --no-warnings --experimental-wasi-unstable-preview1 tests/platforms/wasi.mjs)
      ;;
    windows-gcc)
      compile=(x86_64-w64-mingw32-g++-posix -static) program+=.exe
      # Unoptimised, it has more sections than a plain object file may.
      [[ $name != *-O0 ]] || compile+=("-Wa,-mbig-obj")
      run=(env "WINEPREFIX=$PWD/$out/wine" WINEDEBUG=-all wine)
      ;;
    *) echo "There is no platform $name" >&2 && exit 2 ;;
  esac
  ccache "${compile[@]}" -std=c++20 "-${name##*-}" -w -Isim/include -Isim/src -I$out/include -I. -c $out/all.cpp -o "$program.o"
  "${compile[@]}" "$program.o" -o "$program"
  "${run[@]}" "$program" $out/bundle | tr -d '\r' >"$program.hashes"
  agrees "$name, in $SECONDS s" "$program.hashes"
}

agrees() {
  if ! cmp -s $out/hashes "$2"; then
    echo "$1 differs:" && diff $out/hashes "$2" | head -n 4
    exit 1
  fi
  echo "$1: the same $(wc -l <"$2") hashes"
}

check_surroundings() {
  localedef -i tr_TR -f UTF-8 $out/tr_TR.UTF-8
  LOCPATH=$out LC_ALL=tr_TR.UTF-8 TZ=CHAST-12:45 build/release/tests/bin/platforms-pack $out/other-bundle 4 \
    "${scenarios[@]}" >$out/other-hashes 2>$out/locale
  grep -qF "','" $out/locale
  cmp $out/bundle $out/other-bundle
  agrees "Turkish, another time zone, backwards and side by side" $out/other-hashes
}

if [[ $1 == --one ]]; then
  check_platform "$2"
  exit
fi

# The cross compilers must see xxHash and none of this machine's other headers.
mkdir -p $out/include
cp -p "$(pkg-config --variable=includedir libxxhash)/xxhash.h" $out/include
{ find sim/src -name '*.cpp' | sort && echo tests/platforms/play.cpp; } | sed 's/.*/#include "&"/' >$out/all.cpp
build/release/tests/bin/platforms-pack $out/bundle 1 "${scenarios[@]}" >$out/hashes
echo "The release build played $(cut -d ' ' -f 1 $out/hashes | uniq | wc -l) scenarios."
check_surroundings
printf '%s\n' "$@" | xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 1 bash "$0" --one

#!/usr/bin/env bash
# libraries.sh PLATFORM... lays out build/native/phalanx from the builds in build/native/work.
set -euo pipefail
cd "$(dirname "$0")/../.."
out=$PWD/build/native/phalanx dependencies=$PWD/build/native/dependencies

# Everything that the C interface needs, but for the C interface itself.
archives_of() {
  find "build/native/work/$1" "$dependencies/openssl-$1" -name 'lib*.a' ! -name libphalanx_c_static.a | sort
}

# One object whose only global symbols are ours, so that a game may link another OpenSSL, protobuf or zstd.
for_linux() {
  local work=build/native/work/$1 tools=${1#linux-}-linux-gnu archives
  cp -P "$work"/lib/libphalanx.so* "$out/$1"
  mapfile -t archives < <(archives_of "$1")
  "$tools-ld" -r -d --force-group-allocation -o "$work/phalanx.o" \
    --whole-archive "$work/client/c/libphalanx_c_static.a" --no-whole-archive --start-group "${archives[@]}" --end-group
  "$tools-objcopy" --wildcard --keep-global-symbol='phx_*' --strip-unneeded "$work/phalanx.o"
  "$tools-ar" rcs "$out/$1/static/libphalanx.a" "$work/phalanx.o"
}

for_windows() {
  local work=build/native/work/$1
  cp "$work/bin/phalanx.dll" "$out/$1"
  # LLVM writes an import library in Microsoft's own format, which MinGW reads too.
  { echo EXPORTS && llvm-readobj-19 --coff-exports "$work/bin/phalanx.dll" | sed -n 's/^ *Name: //p'; } >"$work/phalanx.def"
  llvm-dlltool-19 -m i386:x86-64 -D phalanx.dll -d "$work/phalanx.def" -l "$out/$1/phalanx.lib"
  local archives
  mapfile -t archives < <(archives_of "$1")
  llvm-ar-19 qcsL "$out/$1/static/libphalanx.a" "$work/client/c/libphalanx_c_static.a" "${archives[@]}"
}

# notice TITLE FILE
notice() { printf '\n## %s\n\n' "$1" && sed 's/^./    &/' "$2"; }

notices() {
  echo '# Third-party notices'
  echo
  echo 'The native libraries contain the following. Ship this file with them. They also contain parts of Boost and'
  echo "of GCC's runtime, whose licences ask for no notice in a compiled program."
  notice OpenSSL "$dependencies/openssl/LICENSE.txt"
  notice 'Protocol Buffers' "$dependencies/protobuf/LICENSE"
  notice xxHash <(sed -n '2,/POSSIBILITY OF SUCH DAMAGE/s/^ \* \?//p' "$dependencies/include/xxhash.h")
  notice Zstandard "$dependencies/libzstd/LICENSE"
  [[ ! -d $out/windows-x86_64 ]] || notice "MinGW-w64's runtime, on Windows" /usr/share/doc/mingw-w64-common/copyright
}

for platform; do
  rm -rf "${out:?}/$platform"
  mkdir -p "$out/$platform/static"
  "for_${platform%%-*}" "$platform"
done
cp -r client/c/include "$out"
notices >"$out/Third Party Notices.md"
echo "${out#"$PWD/"}"

#!/usr/bin/env bash
# dependencies.sh PLATFORM... gathers in build/native/dependencies what cmake/Bundled.cmake links into the library.
# It all comes from Debian 12, through apt with lists of its own, so it needs no root and changes nothing outside.
set -euo pipefail
cd "$(dirname "$0")/../.."
mkdir -p build/native/dependencies
cd build/native/dependencies
here=$PWD

debian() {
  apt-get -qq -o Dir::Etc::SourceList="$here/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$here/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$here/apt" \
    -o APT::Architectures::=amd64 -o APT::Architectures::=arm64 -o APT::Sandbox::User="$(id -un)" "$@"
}

# Each download is unpacked here and then renamed, so that a run that was cut short leaves nothing half made.
enter_scratch() {
  if [[ ! -f apt/is-read ]]; then
    local options='[arch=amd64,arm64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]' kind
    mkdir -p apt/lists/partial
    for kind in deb deb-src; do
      echo "$kind $options http://deb.debian.org/debian bookworm main"
      echo "$kind $options http://deb.debian.org/debian-security bookworm-security main"
    done >apt/sources.list
    debian update --error-on=any
    touch apt/is-read
  fi
  rm -rf scratch && mkdir scratch && cd scratch
}

# A mirror may lack the files of the latest security update, and then the next best is taken, with a warning.
fetch_source() (
  [[ ! -d $1 ]] || return 0
  enter_scratch
  if debian source --download-only "$1"; then
    dpkg-source --no-check -x ./*.dsc source >/dev/null
  elif rm -f ./* && debian source --download-only --tar-only "$1"; then
    echo "Warning: $1 is built from its makers' release, without Debian's patches." >&2
    mkdir source
    tar -xf ./*.orig.tar.?z -C source --strip-components=1
  else
    echo "Warning: $1 is built without Debian's latest security update." >&2
    rm -f ./*
    debian source --download-only "$1/bookworm"
    dpkg-source --no-check -x ./*.dsc source >/dev/null
  fi
  mv source "../$1"
)

# Debian's static OpenSSL is position-independent. Its static protobuf and zstd are not.
unpack_openssl() (
  [[ ! -d $1 ]] || return 0
  enter_scratch
  debian download "libssl-dev:$2"
  dpkg-deb -x ./*.deb .
  mkdir -p prefix/{include,lib}
  cp -r usr/include/openssl usr/include/*/openssl prefix/include
  cp usr/lib/*/lib{ssl,crypto}.a prefix/lib
  mv prefix "../$1"
)

# It reads no configuration and loads no module, since on Windows anyone may make the folder that it would look in.
build_openssl_for_windows() (
  [[ ! -d $1 ]] || return 0
  mkdir -p openssl-build && cd openssl-build
  [[ -f Makefile ]] || CC='ccache x86_64-w64-mingw32-gcc-posix' AR=x86_64-w64-mingw32-ar RANLIB=x86_64-w64-mingw32-ranlib \
    perl ../openssl/Configure mingw64 -O2 -w no-{shared,module,dso,engine,autoload-config,tests,legacy,ui-console,capieng} \
    no-{aria,bf,blake2,camellia,cast,cmp,cms,comp,ct,des,dsa,dtls,ec2m,idea,md4,mdc2,ocb,psk,rc2,rc4,rmd160,scrypt} \
    no-{seed,siphash,siv,sm2,sm3,sm4,srp,srtp,ts,whirlpool} >/dev/null
  make -s -j "$(getconf _NPROCESSORS_ONLN)" build_libs
  mkdir -p prefix/{include/openssl,lib}
  cp {../openssl,.}/include/openssl/*.h prefix/include/openssl
  cp lib{ssl,crypto}.a prefix/lib
  mv prefix "../$1"
)

# A cross compiler must see these headers and none of this machine's others.
mkdir -p include
ln -sf /usr/include/{boost,xxhash.h} include

for package in protobuf libzstd openssl; do fetch_source $package; done
for platform; do
  case $platform in
    linux-x86_64) unpack_openssl "openssl-$platform" amd64 ;;
    linux-aarch64) unpack_openssl "openssl-$platform" arm64 ;;
    windows-x86_64) build_openssl_for_windows "openssl-$platform" ;;
  esac
done

#!/usr/bin/env bash
set -euo pipefail
build=$1 root=$2 phalanx=$1/bin/phalanx
# shellcheck source=tests/support/shell.sh
source "$root/tests/support/shell.sh"
# shellcheck source=tests/guides/csharp.sh
source "$root/tests/guides/csharp.sh"

compile_csharp "$root/tests/guides/BindingTest.cs"
openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=DNS:battle.test \
  -keyout key.pem -out cert.pem 2>/dev/null
serve "$root/tests/guides/binding.toml" --wait-for 1 --once --tls-cert cert.pem --tls-key key.pem
exits 0 timeout 60 "${csharp[@]}" "$address"
server_exits_cleanly

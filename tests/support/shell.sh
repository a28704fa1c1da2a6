# shellcheck shell=bash
# For tests that use the programs as a person at a shell would. They run in a scratch folder, and set
# $phalanx to the program that serves.
# shellcheck disable=SC2034,SC2154
server=
cd "$(mktemp -d)" || exit
trap '[[ -z $server ]] || kill "$server"; rm -r "$PWD"' EXIT

fail() { echo "line ${BASH_LINENO[1]}: $*" >&2 && exit 1; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks $2: $(cat "$1")"; }
exits() {
  local expected=$1 code=0
  shift
  "$@" >out 2>err || code=$?
  ((code == expected)) || fail "exit $code, not $expected: $(cat out err)"
}

# The first line of the server's stderr has its address.
serve() {
  rm -f log && mkfifo log
  "$phalanx" serve "$@" --listen 127.0.0.1:0 --json >results 2>log &
  server=$!
  exec 3<log
  read -r _ _ address <&3
}
await_log() {
  local line
  while read -r line <&3; do [[ $line != *"$1"* ]] || return 0; done
  fail "the log ended without $1"
}
server_exits_cleanly() {
  local pid=$server
  server=
  wait "$pid" || fail "the server's exit code was $?"
}

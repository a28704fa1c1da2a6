# shellcheck shell=bash
# shellcheck disable=SC2154
# What image.sh asks of a container engine, with buildah in a chroot. That needs root and no registry, and it
# shares this machine's network. The entry point and the health check are read from the image.
((EUID == 0)) || { echo "With no Docker engine this uses buildah, which needs root here." >&2 && exit 3; }
buildah() { command buildah --storage-driver vfs "$@"; }
configured() { buildah inspect --type image phalanx | jq -r ".Docker.config.$1"; }
container='' running=''

build_image() {
  if ! buildah inspect --type image debian-12 &>/dev/null; then
    mmdebstrap --quiet --variant=minbase bookworm base.tar
    container=$(buildah from scratch)
    buildah add --quiet "$container" base.tar /
    buildah commit --quiet --rm "$container" debian-12
  fi
  buildah bud --isolation chroot --pull-never --format docker --build-arg BASE=debian-12 \
    -f "$root/deploy/Dockerfile" -t phalanx "$root"
  container=$(buildah from --pull-never phalanx)
  # Or buildah 1.28 picks at random between the volume that we mount and one of its own.
  buildah config --volume /var/lib/phalanx- "$container"
  files=$(buildah mount "$container")
  # As Docker fills a new volume.
  cp -a "$files/var/lib/phalanx" volume
}
image_megabytes() { du -s --si --block-size=1MB "$files" | cut -f1 | tr -dc 0-9; }

run_configured() {
  local words
  mapfile -t words < <(configured "$1")
  buildah run --isolation chroot -e "PHALANX_LISTEN=127.0.0.1:$game" -e "PHALANX_ADMIN=127.0.0.1:$admin" \
    -e "PHALANX_LISTEN_WS=127.0.0.1:$websocket" \
    -e "PHALANX_SECRET=$PHALANX_SECRET" -e "PHALANX_ADMIN_TOKEN=$PHALANX_ADMIN_TOKEN" -e PHALANX_PACKS=/packs \
    -v "$PWD/volume:/var/lib/phalanx" -v "$PWD/packs:/packs:ro" "$container" -- "${words[@]}" </dev/null
}

start_container() {
  run_configured 'Entrypoint[]' &>"$1" &
  running=$!
}

# The last descendant of the process that we started.
server_pid() {
  local pid=$running child
  while child=$(pgrep -n -P "$pid"); do pid=$child; done
  echo "$pid"
}

stop_container() {
  kill -TERM "$(server_pid)"
  local pid=$running
  running=''
  wait "$pid"
}

check_health() { run_configured 'Healthcheck.Test[1:][]'; }
fetch_recording() { cp "volume/$1" .; }
wrote_only_to_the_volume() { [[ -z $(find "$files" -uid 10001 ! -path "$files/var/lib/phalanx") ]]; }
remove_container() {
  [[ -z $running ]] || stop_container || true
  buildah rm "$container" >/dev/null
}

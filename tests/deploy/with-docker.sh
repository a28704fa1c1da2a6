# shellcheck shell=bash
# shellcheck disable=SC2154
# What image.sh asks of a container engine, with Docker.
name=phalanx-test-$$

build_image() { docker build -f "$root/deploy/Dockerfile" -t phalanx "$root"; }
image_megabytes() { echo $(($(docker image inspect -f '{{.Size}}' phalanx) / 1000000)); }

start_container() {
  docker rm -f $name &>/dev/null || true
  docker run -d --name $name --read-only --cap-drop ALL -e PHALANX_SECRET -e PHALANX_ADMIN_TOKEN -e PHALANX_PACKS=/packs \
    -e PHALANX_ADMIN_PLAIN=true -p "127.0.0.1:$websocket:7779" \
    -p "127.0.0.1:$game:7777" -p "127.0.0.1:$admin:7778" -v $name:/var/lib/phalanx -v "$PWD/packs:/packs:ro" phalanx >/dev/null
  docker logs -f $name &>"$1" &
  following=$!
}

stop_container() {
  docker stop $name >/dev/null
  wait "$following"
  [[ $(docker inspect -f '{{.State.ExitCode}}' $name) == 0 ]]
}

server_pid() { docker inspect -f '{{.State.Pid}}' $name; }
check_health() { docker exec $name /usr/bin/phalanx health; }
fetch_recording() { docker cp "$name:/var/lib/phalanx/$1" .; }
wrote_only_to_the_volume() { [[ $(docker inspect -f '{{.HostConfig.ReadonlyRootfs}}' $name) == true ]]; }
remove_container() { docker rm -f $name >/dev/null && docker volume rm $name >/dev/null; }

#!/usr/bin/env bash
# debian-13.sh COMMAND... runs ./dev in a Debian 13 chroot, on a copy of the files that git knows of. It needs root.
# The chroot stays in build/debian-13, so a second run builds only what has changed.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD/build/debian-13

if [[ ${1:-} != --unshared ]]; then
  # In a namespace of its own, the mounts end with the command.
  exec unshare --mount bash tests/package/debian-13.sh --unshared "$@"
fi
shift

if [[ ! -d $root ]]; then
  mkdir -p build
  rm -rf --one-file-system "$root.new"
  mmdebstrap --quiet --variant=minbase --include=ca-certificates,git trixie "$root.new"
  mv "$root.new" "$root"
fi

# It reaches the package registries as this machine does.
cp -L /etc/{hosts,resolv.conf} "$root/etc"
cp -rL /usr/local/share/ca-certificates "$root/usr/local/share"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --rbind /sys "$root/sys"
chroot "$root" update-ca-certificates >/dev/null

fresh=$(mktemp -d)
git -c safe.directory="$PWD" ls-files -z | tar --null -T - -c | tar -x -C "$fresh"
rsync -rlp --checksum --delete --exclude /build --exclude node_modules "$fresh/" "$root/phalanx"
rm -r "$fresh"
exec chroot "$root" /phalanx/dev "$@"

#!/usr/bin/env bash
# Makes build/native/com.phalanx.client: client/unity, with each library of build/native/phalanx as a plug-in.
set -euo pipefail
cd "$(dirname "$0")/../.."
libraries=$PWD/build/native/phalanx package=build/native/com.phalanx.client

# Unity ignores a package's asset that has no .meta file. The id comes from the path, so an upgrade keeps it.
meta() {
  echo 'fileFormatVersion: 2'
  echo "guid: $(md5sum <<<"com.phalanx.client/$1" | cut -c 1-32)"
}

# setting PLATFORM IS_ENABLED [LINE...]
setting() {
  printf '  - first:\n      %s\n    second:\n      enabled: %s\n' "$1" "$2"
  if (($# > 2)); then
    echo '      settings:' && printf '        %s\n' "${@:3}"
  else
    echo '      settings: {}'
  fi
}

# plug_in LIBRARY PATH UNITY_PLATFORM CPU [EDITOR_OS]
plug_in() {
  [[ -f $libraries/$1 ]] || return 0
  mkdir -p "$(dirname "$2")"
  cp -L "$libraries/$1" "$2"
  {
    meta "$2"
    printf 'PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 1\n  platformData:\n'
    setting 'Any:' 0
    if (($# > 4)); then
      setting 'Editor: Editor' 1 "CPU: $4" 'DefaultValueInitialized: true' "OS: $5"
    else
      setting 'Editor: Editor' 0 'DefaultValueInitialized: true'
    fi
    setting "$3" 1 "CPU: $4"
  } >"$2.meta"
}

rm -rf $package
cp -r client/unity $package
cd $package
# Unity takes a Linux plug-in only if its name ends in .so, and a link would not survive being copied.
plug_in linux-x86_64/libphalanx.so Plugins/Linux/x86_64/libphalanx.so 'Standalone: Linux64' x86_64 Linux
plug_in windows-x86_64/phalanx.dll Plugins/Windows/x86_64/phalanx.dll 'Standalone: Win64' x86_64 Windows
plug_in linux-aarch64/libphalanx.so Plugins/EmbeddedLinux/ARM64/libphalanx.so 'EmbeddedLinux: EmbeddedLinux' ARM64
find Plugins -type d | while read -r folder; do
  { meta "$folder" && echo 'folderAsset: yes'; } >"$folder.meta"
done
cp "$libraries/Third Party Notices.md" .
meta 'Third Party Notices.md' >'Third Party Notices.md.meta'
echo $package

#!/usr/bin/env bash
# Installed as godwit, godwit-overhead and godwit-home.
#
# An installation holds no part of a JDK. For the JDK 25 that it finds, this lays out a folder like a build's in the
# user's cache, once, and runs the program of its own name from there. godwit-home prints the JAVA_HOME in that folder.
set -euo pipefail
name=${0##*/}
installed=$(realpath "$0")
installed=${installed%/*}

fail() {
  echo "$name: $1" >&2
  exit 1
}

lay_out() {
  local draft
  mkdir -p "$cache" && draft=$(mktemp -d "$cache/draft.XXXXXX") || return
  "$installed/make-home" "$jdk" "$draft/jdk" &&
    ln -s "$installed/libjvm.so" "$draft/jdk/lib/server/" &&
    ln -s jdk/bin/java "$draft/godwit" &&
    ln -s "$jdk" "$draft/hotspot" &&
    ln -s -t "$draft" "$installed/bench" "$installed/bench-jars" "$installed/godwit-meter" &&
    cp "$installed/godwit-overhead" "$draft" &&
    { "$installed/make-image" "$draft/jdk" "$installed/training" || echo "$name: starting without an image" >&2; } &&
    mv -T "$draft" "$folder" 2>/dev/null # Another process may have been quicker.
  rm -rf "$draft"
  [[ -d $folder ]]
}

jdk=$("$installed/find-jdk") ||
  fail "no JDK 25 was found. Set JAVA_HOME to one, or install one: 'apt install openjdk-25-jdk-headless', or \
'conda install -c conda-forge openjdk=25', or from https://adoptium.net"
cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/godwit
key=$(cksum <<<"$installed $jdk $(<"$jdk/release") $(<"$installed/godwit-overhead")
  $(stat -L -c '%s %Y' "$installed/libjvm.so" "$jdk/lib/modules")")
folder=$cache/home-${key%% *}
[[ -d $folder ]] || lay_out || fail "cannot write to $cache. Set XDG_CACHE_HOME to a folder of your own."

case $name in
  godwit-home) echo "$folder/jdk" ;;
  godwit-overhead) exec "$folder/godwit-overhead" "$@" ;;
  *) exec "$folder/godwit" "$@" ;;
esac

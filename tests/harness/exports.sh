#!/usr/bin/env bash
# Checks libjvm.so against what the JDK's libraries import. They bind at load time, so one missing symbol stops a whole
# library, and perhaps one that no other test loads.
#   exports.sh <libjvm.so> <JDK home>
set -euo pipefail

symbols() { nm --dynamic --format=just-symbols "$@" | sed 's/@@/@/' | sort -u; }

exported=$(symbols --defined-only "$1")
imported=$(symbols --undefined-only "$2"/lib/*.so | grep -E '^(JVM|jio)_' |
  grep -vxF "$(symbols --defined-only "$2"/lib/libjava.so)")
launcher_needs=$(printf 'JNI_%s@SUNWprivate_1.1\n' CreateJavaVM GetCreatedJavaVMs GetDefaultJavaVMInitArgs)

faults=$(
  printf '%s\n' "$imported" "$launcher_needs" | grep -vxF "$exported" | sed 's/^/not exported: /' || true
  grep -Ev '^(JNI_|JVM_|jio_|SUNWprivate_1.1)' <<<"$exported" | sed 's/^/should be hidden: /' || true
  # A sanitizer's build takes these from its runtime.
  if ! symbols "$1" | grep -E '^__[at]san_init' >/dev/null; then
    symbols --undefined-only --demangle "$1" | sed -n 's/^operator /should be our own: &/p'
  fi
)
echo "$faults"
[[ -z $faults ]]

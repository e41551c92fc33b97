#!/usr/bin/env bash
# An example for CI: fails if this checkout of Godwit is worse than another commit, with the recorder on.
#   samples/overhead-gate.sh <base commit> [option of godwit-overhead compare...] [-- java arguments]
# It leaves overhead.json and overhead.html in the current folder, for the job to keep.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
commit=${1:?name the commit to compare with, such as origin/main}
shift

base=$(mktemp -d)
trap 'rm -rf "$base"' EXIT
git clone --quiet --shared --no-checkout "$root" "$base"
git -C "$base" checkout --quiet "$(git -C "$root" rev-parse --verify "$commit^{commit}")"
"$base/scripts/build" image
"$root/scripts/build" image java_bench

status=0
"$root/build/godwit-overhead" compare --base "$base/build/godwit" --new "$root/build/godwit" \
  --json overhead.json --html overhead.html "$@" || status=$?
if ((status == 2)); then
  echo "warning: this machine was too noisy to tell, which does not fail the job" >&2
  status=0
fi
exit $status

#!/usr/bin/env bash
# Runs one JVM in an empty folder and leaves there what can be seen of it: `stdout`, `exit-code` and any file that it
# writes. A run on Godwit passes if its folder equals HotSpot's.
#
#   differential.sh <folder> <HotSpot's folder> <failure> <java> <argument>...
#
# HotSpot's own run is the one whose two folders are the same. <failure> is "-", or a regular expression for the message
# with which the launch should fail; then `stderr` is compared too.
set -euo pipefail

folder=$1 oracle=$2 failure=$3 java=$4
shift 4
seconds=${GODWIT_TEST_TIMEOUT:-120}
errors=$folder.stderr

fail() {
  echo "FAILED: $1"
  echo "Command: ${java@Q} ${arguments[*]@Q}"
  echo "The end of its stderr:"
  sed '/^Property settings:$/,/^$/d' "$errors" | tail -n 60
  exit 1
}

run() {
  local options=() code=0
  # The launcher then prints the properties of this very JVM on stderr, and goes on to run the program.
  [[ $failure != - ]] || options=(-XshowSettings:properties)
  # SIGQUIT makes a JVM that hangs list its threads before it is killed.
  env -u JAVA_TOOL_OPTIONS -u JDK_JAVA_OPTIONS -u _JAVA_OPTIONS -u JDK_ALTERNATE_VM -u CLASSPATH \
    timeout --foreground --signal=QUIT --kill-after=5 "$seconds" "$java" "${options[@]}" "${arguments[@]}" \
    </dev/null >stdout 2>"$errors" || code=$?
  echo "$code" >exit-code
  [[ $failure == - ]] || cp "$errors" stderr
  ((SECONDS < seconds)) || fail "still running after $seconds s. The end of its stdout:"$'\n'"$(tail -n 100 stdout)"
}

# Two JVMs also agree when a mistake in the test makes both do nothing.
check_oracle() {
  if [[ $failure != - ]]; then
    grep -Eq -e "$failure" stdout stderr || fail "HotSpot did not fail with: $failure"
  else
    [[ -n $(find . -type f -size +0 ! -name exit-code) ]] || fail "HotSpot wrote nothing to compare with"
  fi
}

check_godwit() {
  local difference
  if ! difference=$(diff --recursive --unified=2 "$oracle" "$folder"); then
    head -n 80 <<<"$difference"
    fail "HotSpot (-) and Godwit (+) differ"
  fi
  [[ $failure != - ]] || grep -qx ' *java\.vm\.name = Godwit' "$errors" || fail "java.vm.name is not Godwit"
}

arguments=("$@")
rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"
run
if [[ $folder == "$oracle" ]]; then check_oracle; else check_godwit; fi

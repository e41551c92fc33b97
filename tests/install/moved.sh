#!/usr/bin/env bash
# Installs a build, moves it to a path with spaces and other scripts in it, and uses it from there.
#   moved.sh <cmake> <build folder> <JDK> <version>
set -euxo pipefail
cmake=$1 build=$2 version=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
place="$scratch/it's été 鷸"
export JAVA_HOME=$3 XDG_CACHE_HOME="$place/my cache" LC_ALL=C.UTF-8

"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$place"
cd "$place"
if grep -rlF "$build" bin lib/godwit/launcher lib/godwit/godwit-overhead; then exit 1; fi

bin/godwit -Xshare:on --version | grep -F "godwit-$version"
home=$(bin/godwit-home)
[[ $(JAVA_HOME=$home bin/godwit-home) == "$home" ]]
bin/godwit-overhead --help >/dev/null

echo 'class Café { public static void main(String[] a) { System.out.println(System.getProperty("java.vm.name")); } }' \
  >Café.java
"$home/bin/javac" -d "$place/mes classes" Café.java
bin/godwit "-XX:StartFlightRecording:filename=$place/vol à voile.jfr" -cp "$place/mes classes" Café | grep -x Godwit
bin/godwit "-Xbootclasspath/a:$place/mes classes" Café | grep -x Godwit
"$JAVA_HOME/bin/jfr" summary "vol à voile.jfr" | grep -E 'jdk.JVMInformation +1'

if message=$(XDG_CACHE_HOME=$place/Café.java bin/godwit -version 2>&1); then exit 1; fi
[[ $message == *"Set XDG_CACHE_HOME"* ]]

#!/usr/bin/env bash
# Checks that the options for experiments have their effect.
#   controls.sh <build folder> <class path>
set -euo pipefail
godwit=("$1/godwit" -cp "$2")
set -x

hashes() { "${godwit[@]}" "$@" Hashes; }
[[ $(hashes -XX:HashSeed=7) == "$(hashes -XX:HashSeed=7 -Xint -Dwaits=true)" ]]
[[ $(hashes -XX:HashSeed=7) != "$(hashes -XX:HashSeed=8)" ]]

[[ $(hashes -XX:+PrintFlagsFinal -XX:ConcGCThreads=3) =~ ConcGCThreads\ +=\ 3 ]]

# The load allocates some 270 MB, and the collector would not wait that long by itself.
collections() { "${godwit[@]}" -Xmx2g -Xlog:gc "$@" loads.Allocating 1; }
[[ $(collections -XX:CollectEvery=1g) != *"GC(0)"* ]]
[[ $(collections -XX:CollectEvery=4m -XX:ConcGCThreads=3) == *"GC(0)"* ]]

[[ $(hashes -XX:-UseLoadBarrier 2>&1) == *"needs -XX:+UseEpsilonGC"* ]]
listing() { hashes -Xbatch -XX:CompileThreshold=1 -XX:+UseEpsilonGC -XX:PrintCode=java.lang.String::length "$@" 2>&1 | wc -l; }
(($(listing -XX:-UseLoadBarrier) < $(listing)))
[[ $(hashes -XX:-UseStoreBarrier 2>&1) == *"needs -XX:+UseEpsilonGC"* ]]
stores=-XX:PrintCode=java.util.HashMap::putVal
(($(listing $stores -XX:-UseStoreBarrier) < $(listing $stores)))

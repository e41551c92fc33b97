# The walks of docs/experiments.md.
set(programs -cp ${PROJECT_BINARY_DIR}/tests/programs)

godwit_differential_test(experiments/thrifty MODES mixed GODWIT_ARGS -XXaltjvm=thrifty -XX:+VerifyHeap
                         ARGS ${programs} GcGraphMutation)
godwit_differential_test(experiments/no_store_barrier MODES int mixed GODWIT_ARGS -XX:+UseEpsilonGC -XX:-UseStoreBarrier
                         ARGS ${programs} InvokeLambdas)
godwit_differential_test(experiments/no_load_barrier MODES int mixed GODWIT_ARGS -XX:+UseEpsilonGC -XX:-UseLoadBarrier
                         ARGS ${programs} InvokeLambdas)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(java_experiments OUTPUT ${classes} SOURCES Divide.java Hashes.java)
add_test(NAME experiments/controls
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/controls.sh ${PROJECT_BINARY_DIR} ${classes}:${PROJECT_BINARY_DIR}/bench)

function(prints name pattern)
  add_test(NAME experiments/${name} COMMAND ${ARGN})
  set_tests_properties(experiments/${name} PROPERTIES PASS_REGULAR_EXPRESSION ${pattern} TIMEOUT 120)
endfunction()

foreach(mode int mixed comp)
  prints(divisors/${mode} "100000 divisions, 40000 by a power of two"
         ${GODWIT_LAUNCHER} -XXaltjvm=divisors -Xbatch -X${mode} -cp ${classes} Divide)
endforeach()

prints(initializers "Class Initialization.*java.util.Formatter"
       sh -c [["$0" -XXaltjvm=initializers -XX:StartFlightRecording:filename=init.jfr -cp "$1" startup.Format &&
               "$2" view --width 200 godwit.ClassInitialization init.jfr]]
       ${GODWIT_LAUNCHER} ${PROJECT_BINARY_DIR}/bench ${GODWIT_JDK}/bin/jfr)

if(TARGET image)
  prints(has_an_image Hello ${GODWIT_LAUNCHER} -XXaltjvm=slower -Xshare:on -cp ${PROJECT_BINARY_DIR}/bench startup.Hello)
endif()

# At its usual pace, since nothing is collected and every kernel must fit the heap.
prints(barrier "no-barrier.*Chasing.*geometric mean" ${PROJECT_BINARY_DIR}/godwit-bench --suites=barrier --rounds=1)

prints(thrifty/compared "thrifty against usual"
       ${PROJECT_BINARY_DIR}/godwit-overhead --vm usual=godwit "--vm=thrifty=godwit -XXaltjvm=thrifty" --modes default
       --workloads Allocating --rounds 1)

# The walks of docs/experiments.md.
set(programs -cp ${PROJECT_BINARY_DIR}/tests/programs)

godwit_differential_test(experiments/thrifty MODES mixed GODWIT_ARGS -XXaltjvm=thrifty -XX:+VerifyHeap
                         ARGS ${programs} GcGraphMutation)
godwit_differential_test(experiments/no_load_barrier MODES int mixed GODWIT_ARGS -XX:+UseEpsilonGC -XX:-UseLoadBarrier
                         ARGS ${programs} InvokeLambdas)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(java_experiments OUTPUT ${classes} SOURCES Hashes.java)
add_test(NAME experiments/controls
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/controls.sh ${PROJECT_BINARY_DIR} ${classes}:${PROJECT_BINARY_DIR}/bench)

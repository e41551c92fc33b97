set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(internals --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED)
godwit_compile_java(java_threads OUTPUT ${classes} OPTIONS ${internals} SOURCES Continuations.java VirtualMonitors.java)

godwit_differential_test(threads/Continuations ARGS ${internals} -cp ${classes} Continuations)
godwit_differential_test(threads/VirtualMonitors ARGS ${internals} -Djdk.virtualThreadScheduler.parallelism=3
                         -cp ${classes} VirtualMonitors)

# HotSpot does not count frozen frames, and so fills its heap instead.
add_test(NAME threads/overflow COMMAND ${GODWIT_LAUNCHER} -Xmx256m ${internals} -cp ${classes} Continuations overflow)
set_tests_properties(threads/overflow PROPERTIES PASS_REGULAR_EXPRESSION "^overflowed\n.*abandoned true\n$" TIMEOUT 120)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(internals --add-exports=java.base/jdk.internal.access=ALL-UNNAMED
              --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED)
godwit_compile_java(jni_classes OUTPUT ${classes} OPTIONS ${internals}
                    SOURCES ConstantPools.java Embedded.java NativeCalls.java NativeTable.java)

# The programs are the same for both VMs, so a sanitizer's runtime would be missing under HotSpot.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O0" LINK_OPTIONS "")

add_library(jni_test MODULE native_calls.cpp native_table.cpp)
target_link_libraries(jni_test PRIVATE godwit_jni_headers)

# G1 can collect during a critical section, where the collector that HotSpot picks on a small machine would wait.
foreach(program NativeCalls NativeTable)
  godwit_differential_test(jni/${program} ARGS -XX:+UseG1GC --enable-native-access=ALL-UNNAMED
                           -Djava.library.path=${CMAKE_CURRENT_BINARY_DIR} -cp ${classes} ${program})
endforeach()

# Reflection as it runs before method handles work: through the VM's own invocation.
godwit_differential_test(jni/native_accessors ARGS -Djdk.reflect.useNativeAccessorOnly=true
                         -cp ${PROJECT_BINARY_DIR}/tests/programs InvokeReflection)
godwit_differential_test(jni/ConstantPools MODES mixed stress ARGS ${internals} -cp ${classes} ConstantPools)

# Programs that start either VM through the invocation interface.
enable_language(C)
add_executable(jni_embedder embedder.cpp)
add_executable(jni_hooks hooks.c)

function(embedding_test name program argument)
  target_link_libraries(${program} PRIVATE godwit_jni_headers ${CMAKE_DL_LIBS})
  if(GODWIT_SANITIZE)
    return()
  endif()
  set(script ${PROJECT_SOURCE_DIR}/tests/harness/differential.sh)
  set(runs ${PROJECT_BINARY_DIR}/tests/runs/${name})
  add_test(NAME ${name}/hotspot COMMAND ${script} ${runs}/hotspot ${runs}/hotspot - $<TARGET_FILE:${program}>
                                        ${GODWIT_JDK}/lib/server/libjvm.so ${argument})
  add_test(NAME ${name}/mixed COMMAND ${script} ${runs}/mixed ${runs}/hotspot - $<TARGET_FILE:${program}>
                                      $<TARGET_FILE:jvm> ${argument})
  set_tests_properties(${name}/hotspot PROPERTIES FIXTURES_SETUP ${name})
  set_tests_properties(${name}/mixed PROPERTIES FIXTURES_REQUIRED ${name})
endfunction()

embedding_test(jni/embedder jni_embedder ${classes})
embedding_test(jni/exit_hook jni_hooks exit)
embedding_test(jni/abort_hook jni_hooks abort)

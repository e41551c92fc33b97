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

# A program that starts either VM through the invocation interface.
add_executable(jni_embedder embedder.cpp)
target_link_libraries(jni_embedder PRIVATE godwit_jni_headers ${CMAKE_DL_LIBS})
if(NOT GODWIT_SANITIZE)
  set(script ${PROJECT_SOURCE_DIR}/tests/harness/differential.sh)
  set(runs ${PROJECT_BINARY_DIR}/tests/runs/jni/embedder)
  add_test(NAME jni/embedder/hotspot COMMAND ${script} ${runs}/hotspot ${runs}/hotspot - $<TARGET_FILE:jni_embedder>
                                             ${GODWIT_JDK}/lib/server/libjvm.so ${classes})
  add_test(NAME jni/embedder/mixed COMMAND ${script} ${runs}/mixed ${runs}/hotspot - $<TARGET_FILE:jni_embedder>
                                           $<TARGET_FILE:jvm> ${classes})
  set_tests_properties(jni/embedder/hotspot PROPERTIES FIXTURES_SETUP jni/embedder)
  set_tests_properties(jni/embedder/mixed PROPERTIES FIXTURES_REQUIRED jni/embedder)
endif()

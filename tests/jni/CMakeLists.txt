set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(jni_classes OUTPUT ${classes} SOURCES NativeCalls.java NativeTable.java Embedded.java)

# The programs are the same for both VMs, so a sanitizer's runtime would be missing under HotSpot.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O0" LINK_OPTIONS "")

add_library(jni_test MODULE native_calls.cpp native_table.cpp)
target_link_libraries(jni_test PRIVATE godwit_jni_headers)

foreach(program NativeCalls NativeTable)
  godwit_differential_test(jni/${program} ARGS --enable-native-access=ALL-UNNAMED
                           -Djava.library.path=${CMAKE_CURRENT_BINARY_DIR} -cp ${classes} ${program})
endforeach()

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

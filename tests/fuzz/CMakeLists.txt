# scripts/fuzz builds these with Clang and libFuzzer. Here they are only compiled, so that they keep up with the VM.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PRIVATE godwit_common)
godwit_compile_java(fuzz_classes OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES Sandbox.java Seeds.java)

# What the fuzzer found is a test here, or among the unit tests.
add_test(NAME fuzz/folder_as_settings COMMAND ${GODWIT_LAUNCHER} -XX:StartFlightRecording:settings=. -version)
set_tests_properties(fuzz/folder_as_settings PROPERTIES PASS_REGULAR_EXPRESSION "'.': it is not a regular file")

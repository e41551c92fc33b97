# scripts/fuzz builds these with Clang and libFuzzer. Here they are only compiled, so that they keep up with the VM.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PRIVATE godwit_common)
godwit_compile_java(fuzz_classes OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES Sandbox.java Seeds.java)

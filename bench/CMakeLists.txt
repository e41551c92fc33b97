add_executable(godwit-meter runner/meter.cpp)
set_target_properties(godwit-meter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(java_bench OUTPUT ${PROJECT_BINARY_DIR}/bench SOURCES ${sources} OPTIONS -Xlint:all)
add_dependencies(java_bench godwit-meter)

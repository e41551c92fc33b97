# godwit-microbench holds the whole VM, so that it can call functions that libjvm.so hides.
find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "No godwit-microbench: Google Benchmark is missing. scripts/test installs it.")
  return()
endif()

# It keeps the process's operator new, since strings pass between it and Google Benchmark.
get_target_property(vm jvm SOURCES)
list(REMOVE_ITEM vm ${native_memory})
add_executable(godwit-microbench main.cpp paths.cpp ${vm})
target_link_libraries(godwit-microbench PRIVATE godwit_common benchmark::benchmark)
target_compile_definitions(godwit-microbench PRIVATE GODWIT_BUILD="${PROJECT_BINARY_DIR}")
# Under this name the JDK's libraries take the program itself for the VM that they need.
target_link_options(godwit-microbench PRIVATE LINKER:-soname,libjvm.so LINKER:--version-script=${exports})
set_target_properties(godwit-microbench PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(godwit-microbench java_bench)

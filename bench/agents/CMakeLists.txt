# The same agent serves both VMs.
add_library(counting_agent MODULE counting_agent.cpp)
target_link_libraries(counting_agent PRIVATE godwit_jni_headers)
set_target_properties(counting_agent PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O2" LINK_OPTIONS ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(java_bench counting_agent)

# The programs of scripts/soak. Here each runs briefly, and only what does not depend on time is checked.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(soak_classes OUTPUT ${classes} SOURCES ${sources})

add_library(jitter MODULE jitter.cpp)
set_target_properties(jitter PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O2;-ftls-model=initial-exec" LINK_OPTIONS "")

add_test(NAME soak/litmus/mixed COMMAND ${GODWIT_LAUNCHER} -Xmx64m -XX:+StressGC -Xbatch -cp ${classes} Litmus 8 0)
add_test(NAME soak/litmus/comp COMMAND ${GODWIT_LAUNCHER} -Xmx64m -XX:+StressGC -Xcomp -cp ${classes} Litmus 8 0)
add_test(NAME soak/one_mix COMMAND ${PROJECT_SOURCE_DIR}/scripts/soak --seconds 0 --seed 1 --only LangClassInit mixes)
set_tests_properties(soak/one_mix PROPERTIES ENVIRONMENT GODWIT_BUILD=${PROJECT_BINARY_DIR})
set_tests_properties(soak/litmus/mixed soak/litmus/comp PROPERTIES TIMEOUT 300)

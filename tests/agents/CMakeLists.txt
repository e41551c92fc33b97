set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(agent_classes OUTPUT ${classes} SOURCES ${sources})

godwit_compile_java(agent_boot_classes OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/boot SOURCES boot/Booted.java)

set(jar ${CMAKE_CURRENT_BINARY_DIR}/rewriting.jar)
add_custom_command(OUTPUT ${jar} DEPENDS rewriting.mf VERBATIM
                   COMMAND ${GODWIT_JDK}/bin/jar --create --file ${jar} --manifest ${CMAKE_CURRENT_SOURCE_DIR}/rewriting.mf)
add_custom_target(agent_jar ALL DEPENDS ${jar})

# The agent is the same for both VMs, so a sanitizer's runtime would be missing under HotSpot.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O0" LINK_OPTIONS "")
add_library(test_agent MODULE events.cpp functions.cpp lifetimes.cpp survey.cpp)
target_link_libraries(test_agent PRIVATE godwit_jni_headers)

set(library ${CMAKE_CURRENT_BINARY_DIR}/libtest_agent.so)
set(program --enable-native-access=ALL-UNNAMED -cp ${classes})

godwit_differential_test(agents/monitors ARGS -agentpath:${library} ${program} MonitorEvents)
godwit_differential_test(agents/inspection ARGS -agentpath:${library} ${program} Inspection)
godwit_differential_test(agents/code ARGS -agentpath:${library}=code ${program} CodeEvents)
godwit_differential_test(agents/debugging ARGS -agentpath:${library}=debug ${program} CodeEvents debug)
godwit_differential_test(agents/late MODES mixed comp deopt ARGS -agentpath:${library}=late ${program} CodeEvents late)
godwit_differential_test(agents/lifetimes MODES int stress ARGS -agentpath:${library} ${program} Lifetimes)
godwit_differential_test(agents/freed_code MODES mixed ARGS -agentpath:${library} ${program} Lifetimes compiles)
godwit_differential_test(agents/survey MODES int mixed stress ARGS -Dcolour=blue -Dsearch=${CMAKE_CURRENT_BINARY_DIR}
                         -agentpath:${library}=debug --enable-native-access=ALL-UNNAMED Survey)
godwit_differential_test(agents/exhaustion MODES mixed comp ARGS -Xlog:disable -agentpath:${library} ${program} Exhaustion)
godwit_differential_test(agents/allocations ARGS -agentpath:${library}=allocation ${program} Allocations)
godwit_differential_test(agents/rewriting MODES mixed deopt stress ARGS -javaagent:${jar}=option ${program} Rewriting)
godwit_differential_test(agents/attach MODES mixed ARGS -Djdk.attach.allowAttachSelf -XX:+EnableDynamicAgentLoading
                         ${program} Rewriting ${jar} ${library})
godwit_differential_test(agents/jcmd MODES mixed ARGS -XX:+EnableDynamicAgentLoading
                         ${program} Latecomer ${GODWIT_JDK}/bin/jcmd ${jar} ${library})
godwit_differential_test(agents/jdb MODES mixed ARGS -cp ${classes} DebuggerSession ${GODWIT_JDK}/bin/jdb)

add_test(NAME agents/throwing_callbacks COMMAND ${GODWIT_LAUNCHER} -agentpath:${library} ${program} MonitorEvents throwing)

add_test(NAME agents/missing COMMAND ${GODWIT_LAUNCHER} -agentlib:missing -version)
set_tests_properties(agents/missing PROPERTIES PASS_REGULAR_EXPRESSION "Could not find agent library missing on the")

add_test(NAME agents/sample COMMAND ${GODWIT_LAUNCHER} -agentpath:${PROJECT_BINARY_DIR}/libcontention.so -agentpath:${library} ${program}
                                    MonitorEvents)
set_tests_properties(agents/sample PROPERTIES PASS_REGULAR_EXPRESSION "LTracedLock; +in LMonitorEvents;enterTwice")
godwit_differential_test(agents/unbalanced_monitors MODES int comp
                         GODWIT_ARGS -agentpath:${PROJECT_BINARY_DIR}/libcounting_agent.so=on
                         ARGS -cp ${PROJECT_BINARY_DIR}/tests/programs ThreadUnbalancedMonitors)

# Running out of what the system gives, and crashing. HotSpot is no oracle here: it often ends in these cases.
if(GODWIT_SANITIZE)
  return() # A sanitizer needs terabytes of address space, and takes the signals.
endif()

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(limit_classes OUTPUT ${classes} SOURCES Crash.java Exhaust.java)
add_library(crashes MODULE crashes.cpp)
target_link_libraries(crashes PRIVATE godwit_jni_headers)

# ends(<name> <options of ulimit> <regular expression for the output and the exit code> <java argument>...)
function(ends name limit output)
  add_test(NAME limits/${name} COMMAND bash -c "ulimit -c 0 ${limit}; \"$@\"; echo exit $?" bash ${GODWIT_LAUNCHER}
                                       -cp ${classes} ${ARGN})
  set_tests_properties(limits/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}" TIMEOUT 120)
endfunction()

set(small "-v 2000000")
set(recording -XX:StartFlightRecording:filename=${CMAKE_CURRENT_BINARY_DIR})
set(goes_on "\nwent on\nexit 0\n$")
ends(threads ${small} "OutOfMemoryError: unable to create native thread.*after hundreds${goes_on}" Exhaust threads)
ends(native_memory ${small} "OutOfMemoryError: Unable to allocate.*after hundreds${goes_on}" Exhaust nativeMemory)
ends(memory_of_the_vm ${small} "no more memory for the VM's own data.*\nexit 1\n$" Exhaust classes)
ends(address_space ${small} "could not reserve.*lower -Xmx.*\nexit 1\n$" -Xmx4g -version)
ends(descriptors_while_recording "-n 300" "Too many open files.*after hundreds${goes_on}"
     ${recording}/descriptors.jfr Exhaust descriptors)
ends(frame_slots "" "VerifyError: Cannot run.*${goes_on}" Exhaust slots)

set(crash --enable-native-access=ALL-UNNAMED -Djava.library.path=${CMAKE_CURRENT_BINARY_DIR} Crash)
set(report "fatal error: SIGSEGV.*at Crash.lambda.*Native frames:.*libcrashes.so[^\n]* [^\n]*crashes.cpp:[0-9]+.*\nexit 134\n$")
ends(crash_by_native_overflow "" "${report}" ${crash} overflow)
ends(crash_of_many_threads "" "${report}" ${recording}/crash.jfr ${crash} together)

# The stubs of continuations must not need room that compiled code has taken.
ends(code_cache "" "^passive.*\nexit 0\n$" -Xcomp -XX:ReservedCodeCacheSize=2m
     -cp ${PROJECT_BINARY_DIR}/tests/programs:${PROJECT_BINARY_DIR}/tests/soak/classes OnVirtualThread LangClassInit)

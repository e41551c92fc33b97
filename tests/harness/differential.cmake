# godwit_differential_test(<name> ARGS <java argument>... [MODES <mode>...] [GODWIT_ARGS <option>...]
#                          [FAILS_WITH <regular expression>])
#
# Adds the test <name>/hotspot, which runs the arguments on HotSpot, and a test <name>/<mode> for each mode, which runs
# them on Godwit and expects the same stdout, exit code and written files. Paths in ARGS must be absolute.
#   MODES        some of int, mixed, comp, deopt, stress and unshared; all by default
#   GODWIT_ARGS  options that HotSpot is not given
#   FAILS_WITH   the launch should fail with such a message, and stderr is compared too

set(GODWIT_MODES int mixed comp deopt stress unshared)
set(mode_int -Xint)
set(mode_mixed -Xmixed)
set(mode_comp -Xcomp)
set(mode_deopt -Xbatch -XX:CompileThreshold=40 -XX:+DeoptimizeALot)
set(mode_stress -XX:+StressGC)
set(mode_unshared -Xshare:off)

set(pending_list ${CMAKE_CURRENT_SOURCE_DIR}/pending.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pending_list})
file(STRINGS ${pending_list} pending_tests REGEX "^[^#]")
list(JOIN pending_tests "|" pending_tests)
string(REPLACE "*" ".*" pending_tests "^(${pending_tests})$")

function(godwit_differential_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FAILS_WITH "ARGS;MODES;GODWIT_ARGS")
  if(NOT arg_MODES)
    set(arg_MODES ${GODWIT_MODES})
  endif()
  if(NOT arg_FAILS_WITH)
    set(arg_FAILS_WITH -)
  endif()
  list(TRANSFORM arg_MODES PREPEND ${name}/ OUTPUT_VARIABLE tests)
  list(FILTER tests EXCLUDE REGEX "${pending_tests}")
  if(NOT tests)
    return()
  endif()

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/differential.sh)
  set(runs ${PROJECT_BINARY_DIR}/tests/runs)
  set(oracle ${runs}/${name}/hotspot)
  add_test(NAME ${name}/hotspot
           COMMAND ${script} ${oracle} ${oracle} ${arg_FAILS_WITH} ${GODWIT_JDK}/bin/java -Xmx256m ${arg_ARGS})
  set_tests_properties(${name}/hotspot PROPERTIES FIXTURES_SETUP ${name})
  foreach(test IN LISTS tests)
    cmake_path(GET test FILENAME mode)
    if(NOT mode IN_LIST GODWIT_MODES)
      message(FATAL_ERROR "${name}: there is no mode ${mode}")
    endif()
    add_test(NAME ${test} COMMAND ${script} ${runs}/${test} ${oracle} ${arg_FAILS_WITH}
                                  ${GODWIT_LAUNCHER} -Xmx256m ${mode_${mode}} ${arg_GODWIT_ARGS} ${arg_ARGS})
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED ${name})
  endforeach()
endfunction()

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

# For scripts/soak: a line for each test, of its name and its arguments, with tabs between them.
set(differential_list ${PROJECT_BINARY_DIR}/tests/differential.txt)
file(WRITE ${differential_list} "")

function(godwit_differential_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FAILS_WITH "ARGS;MODES;GODWIT_ARGS")
  if(NOT arg_MODES)
    set(arg_MODES ${GODWIT_MODES})
  endif()
  if(NOT arg_FAILS_WITH)
    set(arg_FAILS_WITH -)
  endif()
  list(JOIN arg_ARGS "\t" line)
  file(APPEND ${differential_list} "${name}\t${line}\n")

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/differential.sh)
  set(runs ${PROJECT_BINARY_DIR}/tests/runs)
  set(oracle ${runs}/${name}/hotspot)
  add_test(NAME ${name}/hotspot
           COMMAND ${script} ${oracle} ${oracle} ${arg_FAILS_WITH} ${GODWIT_JDK}/bin/java -Xmx256m ${arg_ARGS})
  set_tests_properties(${name}/hotspot PROPERTIES FIXTURES_SETUP ${name})
  foreach(mode IN LISTS arg_MODES)
    set(test ${name}/${mode})
    if(NOT mode IN_LIST GODWIT_MODES)
      message(FATAL_ERROR "${name}: there is no mode ${mode}")
    endif()
    add_test(NAME ${test} COMMAND ${script} ${runs}/${test} ${oracle} ${arg_FAILS_WITH}
                                  ${GODWIT_LAUNCHER} -Xmx256m ${mode_${mode}} ${arg_GODWIT_ARGS} ${arg_ARGS})
    set_tests_properties(${test} PROPERTIES FIXTURES_REQUIRED ${name})
  endforeach()
endfunction()

# Each test is a public method of one of the classes *Tests, which run on HotSpot: it starts Godwit and reads what that
# recorded.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(recorder_classes OUTPUT ${classes} SOURCES ${sources})

file(GLOB suites CONFIGURE_DEPENDS *Tests.java)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suites})
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM class)
  file(STRINGS ${suite} tests REGEX "^    public static void [A-Za-z0-9]+\\(\\)")
  list(TRANSFORM tests REPLACE ".* void ([A-Za-z0-9]+).*" "\\1")
  foreach(test IN LISTS tests)
    add_test(NAME recorder/${test}
             COMMAND ${GODWIT_JDK}/bin/java -ea -esa -XX:TieredStopAtLevel=1 -Dgodwit=${GODWIT_LAUNCHER}
                     -Dsamples=${PROJECT_BINARY_DIR}/samples -Dfolder=${PROJECT_BINARY_DIR}/tests/runs/recorder/${test}
                     -cp ${classes} Checks ${class} ${test})
    set_tests_properties(recorder/${test} PROPERTIES TIMEOUT 180 ENVIRONMENT LC_ALL=C.UTF-8)
  endforeach()
endforeach()

# Each test is a method of RecorderTests, which runs on HotSpot: it starts Godwit and reads what that recorded.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(recorder_classes OUTPUT ${classes} SOURCES RecorderTests.java Run.java Workloads.java)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS RecorderTests.java)
file(STRINGS RecorderTests.java tests REGEX "^    public static void [A-Za-z]+\\(\\)")
list(TRANSFORM tests REPLACE ".* void ([A-Za-z]+).*" "\\1")
foreach(test IN LISTS tests)
  add_test(NAME recorder/${test}
           COMMAND ${GODWIT_JDK}/bin/java -ea -esa -XX:TieredStopAtLevel=1 -Dgodwit=${GODWIT_LAUNCHER}
                   -Dsamples=${PROJECT_BINARY_DIR}/samples -Dfolder=${PROJECT_BINARY_DIR}/tests/runs/recorder/${test}
                   -cp ${classes} RecorderTests ${test})
  set_tests_properties(recorder/${test} PROPERTIES TIMEOUT 180 ENVIRONMENT LC_ALL=C.UTF-8)
endforeach()

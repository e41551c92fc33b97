# Each test is a method of ToolTests, which runs on HotSpot: it starts Godwit and points the JDK's tools at it.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(tool_classes OUTPUT ${classes} SOURCES ToolTests.java Target.java Stuck.java Doomed.java HeapFile.java)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ToolTests.java)
file(STRINGS ToolTests.java tests REGEX "^    public static void [A-Za-z]+\\(\\)")
list(TRANSFORM tests REPLACE ".* void ([A-Za-z]+).*" "\\1")
foreach(test IN LISTS tests)
  add_test(NAME tools/${test} COMMAND ${GODWIT_JDK}/bin/java -ea -XX:TieredStopAtLevel=1 -Dgodwit=${GODWIT_LAUNCHER}
                                      -Doverlay=${GODWIT_OVERLAY} -cp ${classes} ToolTests ${test})
  set_tests_properties(tools/${test} PROPERTIES TIMEOUT 180 ENVIRONMENT LC_ALL=C.UTF-8)
endforeach()

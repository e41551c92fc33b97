# The tools of bench/. Nothing here asserts on a time.
set(bench ${PROJECT_BINARY_DIR}/godwit-bench)

add_test(NAME bench/help COMMAND ${bench} --help)
set_tests_properties(bench/help PROPERTIES PASS_REGULAR_EXPRESSION "kernels .*Regex.*programs .*small/javac.*startup .*Hello")

add_test(NAME bench/startup COMMAND ${bench} --suites=startup --workloads=Hello,File* --rounds=1)
set_tests_properties(bench/startup PROPERTIES PASS_REGULAR_EXPRESSION "Wall time.*Hello.*Peak resident memory.*FileIo")

add_test(NAME bench/kernel COMMAND ${bench} --suites=kernels --workloads=Trees --configs=c1,godwit --rounds=1 --warm-up=1 --measure=1)
set_tests_properties(bench/kernel PROPERTIES PASS_REGULAR_EXPRESSION "Speed over c1.*Trees")

# Each public static method of these classes is a test.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS overhead/*.java)
file(GLOB tools CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/overhead/*.java ${PROJECT_SOURCE_DIR}/bench/runner/*.java)
set(jars ${PROJECT_BINARY_DIR}/bench-jars/*)
godwit_compile_java(java_overhead_tests OUTPUT ${classes} SOURCES ${sources} ${tools} OPTIONS -cp ${jars})
add_dependencies(java_overhead_tests java_bench)
foreach(class Statistics Gate Command)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS overhead/${class}Tests.java)
  file(STRINGS overhead/${class}Tests.java tests REGEX "^    public static void [A-Za-z]+\\(\\)")
  list(TRANSFORM tests REPLACE ".* void ([A-Za-z]+).*" "\\1")
  foreach(test IN LISTS tests)
    add_test(NAME overhead/${test}
             COMMAND ${GODWIT_JDK}/bin/java -ea -XX:TieredStopAtLevel=1 -Dgodwit.build=${PROJECT_BINARY_DIR}
                     -Dsources=${CMAKE_CURRENT_SOURCE_DIR} -cp ${classes}:${jars} overhead.RunTest ${class}Tests ${test})
    set_tests_properties(overhead/${test} PROPERTIES TIMEOUT 180 ENVIRONMENT LC_ALL=C.UTF-8)
  endforeach()
endforeach()

if(TARGET godwit-microbench AND NOT GODWIT_SANITIZE)
  add_test(NAME bench/native COMMAND godwit-microbench --benchmark_min_time=0.001)
endif()

# What the collector does that no comparison with HotSpot's output can show.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(collector_classes OUTPUT ${classes} SOURCES ${sources})

add_test(NAME collector/full_code_cache_recovers
         COMMAND ${GODWIT_LAUNCHER} -XX:ReservedCodeCacheSize=2m -Xbatch -XX:+PrintCompilation -cp ${classes}
                 FullCodeCache 2000)
set_tests_properties(collector/full_code_cache_recovers
                     PROPERTIES PASS_REGULAR_EXPRESSION "the code cache is full.* bytes, ")

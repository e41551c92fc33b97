set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
godwit_compile_java(foreign_classes OUTPUT ${classes} SOURCES ForeignCalls.java ClosedArenas.java)

# The library is the same for both VMs, so a sanitizer's runtime would be missing under HotSpot.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-O1" LINK_OPTIONS "")
add_library(foreign_test MODULE functions.cpp)

set(program --enable-native-access=ALL-UNNAMED -cp ${classes} ForeignCalls
            ${CMAKE_CURRENT_BINARY_DIR}/libforeign_test.so)
godwit_differential_test(foreign/calls MODES int mixed deopt stress ARGS ${program})
godwit_differential_test(foreign/throwing_upcall MODES mixed ARGS ${program} throws)
godwit_differential_test(foreign/closed_arenas MODES mixed ARGS -cp ${classes} ClosedArenas)

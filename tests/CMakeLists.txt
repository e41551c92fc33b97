find_package(GTest REQUIRED)
include(GoogleTest)

# One binary per layer, <layer>_test, from everything in unit/<layer>.
foreach(layer IN LISTS GODWIT_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_test ${sources})
    target_include_directories(${layer}_test PRIVATE .)
    target_compile_definitions(${layer}_test PRIVATE GODWIT_JDK="${GODWIT_JDK}")
    # Test bodies are long and run once: optimising them would double the time to compile them.
    target_compile_options(${layer}_test PRIVATE -O0)
    target_link_libraries(${layer}_test PRIVATE godwit_${layer} GTest::gmock GTest::gtest_main)
    godwit_precompile(${layer}_test google_test)
    gtest_discover_tests(${layer}_test TEST_PREFIX unit/${layer}/ DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                         PROPERTIES TIMEOUT 120)
  endif()
endforeach()

add_test(NAME libjvm/exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/harness/exports.sh $<TARGET_FILE:jvm> ${GODWIT_JDK})

include(harness/differential.cmake)

# Every programs/<Name>.java, in every mode.
file(GLOB sources CONFIGURE_DEPENDS programs/*.java)
godwit_compile_java(java_programs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/programs SOURCES ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source STEM program)
  godwit_differential_test(programs/${program} ARGS -cp ${CMAKE_CURRENT_BINARY_DIR}/programs ${program})
endforeach()

godwit_differential_test(javac/samples MODES int mixed comp
                         ARGS -m jdk.compiler/com.sun.tools.javac.Main -g -d classes ${GODWIT_SAMPLES})

# A folder with a CMakeLists.txt is a suite that adds its own tests.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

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
    gtest_discover_tests(${layer}_test TEST_PREFIX unit/${layer}/ DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                         PROPERTIES TIMEOUT 120)
  endif()
endforeach()

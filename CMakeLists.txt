cmake_minimum_required(VERSION 4.4)
project(Godwit VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(FATAL_ERROR "Godwit runs on Linux x86_64, not on ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}")
endif()

include(cmake/compiler.cmake)
include(cmake/jdk.cmake)
include(cmake/overlay.cmake)

find_package(asmjit REQUIRED)
find_package(mimalloc REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_library(GODWIT_PUGIXML libpugixml.a REQUIRED) # The shared one would load a second C++ runtime.

# What every layer is compiled and linked with.
add_library(godwit_common INTERFACE)
target_include_directories(godwit_common INTERFACE src)
target_link_libraries(godwit_common INTERFACE asmjit::asmjit mimalloc tsl::robin_map ${GODWIT_PUGIXML} godwit_jni_headers
                      stdc++exp) # GCC keeps std::stacktrace there.

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE godwit_common)

# One static library per layer, each linking those before it, so that a layer builds and is tested without those above.
set(GODWIT_LAYERS base gc vm codegen interp jit classlib jfr jvmti boot)
set(native_memory ${PROJECT_SOURCE_DIR}/src/boot/native_memory.cpp)
set(below godwit_common)
foreach(layer IN LISTS GODWIT_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/*.cpp)
  list(REMOVE_ITEM sources ${native_memory})
  add_library(godwit_${layer} STATIC ${sources})
  target_link_libraries(godwit_${layer} PUBLIC ${below})
  godwit_precompile(godwit_${layer} standard_library)
  target_sources(jvm PRIVATE $<TARGET_OBJECTS:godwit_${layer}>)
  set(below godwit_${layer})
endforeach()

set_source_files_properties(src/boot/command_line.cpp PROPERTIES COMPILE_DEFINITIONS GODWIT_VERSION="${PROJECT_VERSION}")

# A sanitizer brings its own operator new.
if(NOT GODWIT_SANITIZE)
  target_sources(jvm PRIVATE ${native_memory})
endif()

# The JDK's launcher hands its RPATH on to us, and with it perhaps another C++ runtime: so ours is linked in and hidden.
set(exports ${PROJECT_SOURCE_DIR}/cmake/libjvm.map)
target_link_options(jvm PRIVATE LINKER:--version-script=${exports} LINKER:--exclude-libs,ALL LINKER:--build-id)
if(NOT GODWIT_SANITIZE)
  target_link_options(jvm PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
endif()
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${GODWIT_OVERLAY}/lib/server LINK_DEPENDS ${exports})

file(GLOB GODWIT_SAMPLES CONFIGURE_DEPENDS samples/*.java)
godwit_compile_java(java_samples OUTPUT ${PROJECT_BINARY_DIR}/samples SOURCES ${GODWIT_SAMPLES} OPTIONS -Xlint:all)

# A sanitizer keeps the image's addresses for itself.
if(NOT GODWIT_SANITIZE)
  include(cmake/image.cmake)
endif()

# The sample agent is for any VM, so it takes none of this one's options.
add_library(contention MODULE samples/agents/contention.cpp)
target_link_libraries(contention PRIVATE godwit_jni_headers)
set_target_properties(contention PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS "")

# The folder bench of the build holds the classes and nothing else.
add_subdirectory(bench bench-build)
add_subdirectory(experiments)
include(cmake/install.cmake)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

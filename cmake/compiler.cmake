# Language, warnings and code generation, for every C++ target.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Godwit needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another in CXX, and remove ${PROJECT_BINARY_DIR}.")
endif()

set(GODWIT_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
# -g1 is enough for a stack trace with lines, and far cheaper to compile than -g.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-Og -g")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

find_program(GODWIT_CCACHE ccache)
if(GODWIT_CCACHE)
  # The settings that it needs for precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 CCACHE_INODECACHE=1 ${GODWIT_CCACHE})
endif()

add_compile_options(
  -Wall -Wextra
  -Wno-invalid-offsetof       # Generated code addresses the fields of classes that have bases.
  -Wno-stringop-overflow      # g++ follows the null case of a handle that is known to hold an object.
  -Wno-unknown-warning-option # Clang has no such warning.
  -fno-strict-aliasing        # The heap and the frames are read under many types.
  -ftls-model=initial-exec    # A thread_local is then one load, and safe in a signal handler.
  -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
  -fdebug-prefix-map=${PROJECT_BINARY_DIR}=.)  # Lets build folders share ccache's results.

if(GODWIT_SANITIZE)
  add_compile_options(-fsanitize=${GODWIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GODWIT_SANITIZE})
endif()

# Its loops are written to be vectorised. The VM checks the processor before it calls them.
set_source_files_properties(src/classlib/routines/arrays.cpp PROPERTIES COMPILE_OPTIONS "-O3;-mavx2"
                            SKIP_PRECOMPILE_HEADERS ON)

# Reading library headers is half of a build. So the targets of a group share the precompiled form of
# cmake/precompiled/<group>.h, and must have the same options. Each file still includes what it uses: lint does without.
function(godwit_precompile target group)
  get_property(first GLOBAL PROPERTY godwit_first_of_${group})
  if(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled/${group}.h)
    set_property(GLOBAL PROPERTY godwit_first_of_${group} ${target})
  endif()
endfunction()

add_executable(godwit-meter runner/meter.cpp)
# So that a package needs no C++ runtime as new as the compiler's.
target_link_options(godwit-meter PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(godwit-meter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Copies, so that an installation needs no package for them.
set(jars ${PROJECT_BINARY_DIR}/bench-jars)
file(MAKE_DIRECTORY ${jars})
foreach(part annotations core databind)
  find_file(JACKSON_${part} jackson-${part}.jar PATHS /usr/share/java REQUIRED)
  configure_file(${JACKSON_${part}} ${jars} COPYONLY)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
godwit_compile_java(java_bench OUTPUT ${PROJECT_BINARY_DIR}/bench SOURCES ${sources} OPTIONS -Xlint:all,-path -cp ${jars}/*)
add_dependencies(java_bench godwit-meter)

function(add_launcher name main_class)
  configure_file(launcher.sh.in ${PROJECT_BINARY_DIR}/${name} @ONLY)
endfunction()
add_launcher(godwit-bench runner.Bench)
add_launcher(godwit-overhead overhead.Main)

# A folder with a CMakeLists.txt builds something native. If a suite needs that, it makes java_bench depend on it.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# The JDK that supplies the class library, the launcher, javac and the tests' oracle.

set(GODWIT_JDK "" CACHE PATH "Home of an OpenJDK 25; found by scripts/find-jdk if empty")
if(NOT GODWIT_JDK)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-jdk OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT found)
    message(FATAL_ERROR "No JDK 25 was found. Run scripts/setup, or name one with JAVA_HOME or -DGODWIT_JDK=<home>.")
  endif()
  set(GODWIT_JDK ${found} CACHE PATH "Home of an OpenJDK 25; found by scripts/find-jdk if empty" FORCE)
endif()

foreach(part release bin/javac include/jni.h lib/modules)
  if(NOT EXISTS ${GODWIT_JDK}/${part})
    message(FATAL_ERROR "${GODWIT_JDK} is not the home of a JDK 25: it has no ${part}.")
  endif()
endforeach()
file(STRINGS ${GODWIT_JDK}/release version REGEX "^JAVA_VERSION=")
string(REGEX REPLACE "^JAVA_VERSION=\"(.*)\"" "\\1" version "${version}")
if(NOT version MATCHES "^25([.]|$)")
  message(FATAL_ERROR "Godwit needs JDK 25, but ${GODWIT_JDK} is JDK ${version}.")
endif()
if(IS_SYMLINK ${GODWIT_JDK}/release AND IS_SYMLINK ${GODWIT_JDK}/include AND NOT IS_SYMLINK ${GODWIT_JDK}/bin/java)
  message(FATAL_ERROR "${GODWIT_JDK} is the jdk folder of a Godwit build. Name the JDK that it links to.")
endif()
message(STATUS "JDK ${version}: ${GODWIT_JDK}")

add_library(godwit_jni_headers INTERFACE)
target_include_directories(godwit_jni_headers SYSTEM INTERFACE ${GODWIT_JDK}/include ${GODWIT_JDK}/include/linux)

# godwit_compile_java(<target> OUTPUT <folder> SOURCES <file>... [OPTIONS <javac option>...])
# Compiles the sources in one run of the JDK's javac, into a folder that holds nothing else.
function(godwit_compile_java target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT "SOURCES;OPTIONS")
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${arg_OUTPUT}
    COMMAND ${GODWIT_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -g ${arg_OPTIONS} -d ${arg_OUTPUT} ${arg_SOURCES}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${arg_SOURCES}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling Java for ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${stamp})
endfunction()

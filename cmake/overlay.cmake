# Makes <build>/jdk, a JAVA_HOME in which Godwit is the only VM, and <build>/godwit, its `java`.
# A launcher finds its home through /proc/self/exe, so `godwit` can be a mere link.

set(GODWIT_OVERLAY ${PROJECT_BINARY_DIR}/jdk)
set(GODWIT_LAUNCHER ${PROJECT_BINARY_DIR}/godwit)

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/make-home ${GODWIT_JDK} ${GODWIT_OVERLAY} COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/make-home ${GODWIT_JDK}/bin/java)

block()
  file(REMOVE ${GODWIT_LAUNCHER})
  if(GODWIT_SANITIZE MATCHES "address|thread")
    string(SUBSTRING ${CMAKE_MATCH_0} 0 1 initial)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${initial}san.so
                    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    configure_file(cmake/sanitized-launcher.in ${GODWIT_LAUNCHER} @ONLY)
  else()
    file(CREATE_LINK jdk/bin/java ${GODWIT_LAUNCHER} SYMBOLIC)
  endif()
endblock()

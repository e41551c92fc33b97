# Makes <build>/jdk, a JAVA_HOME in which Godwit is the only VM, and <build>/godwit, its `java`.
#
# The JDK's launchers find their home through /proc/self/exe. So they are copied, since a link would lead them back to
# HotSpot, and everything else is linked. For the same reason `godwit` can be a mere link to the copy of `java`.

set(GODWIT_OVERLAY ${PROJECT_BINARY_DIR}/jdk)
set(GODWIT_LAUNCHER ${PROJECT_BINARY_DIR}/godwit)

function(link_into folder)
  file(MAKE_DIRECTORY ${folder})
  file(GLOB entries ${folder}/*)
  foreach(entry IN LISTS entries)
    if(IS_SYMLINK ${entry})
      file(REMOVE ${entry})
    endif()
  endforeach()
  foreach(entry IN LISTS ARGN)
    cmake_path(GET entry FILENAME name)
    if(NOT name MATCHES "^(bin|lib|jvm[.]cfg)$" AND NOT EXISTS ${entry}/libjvm.so)
      file(CREATE_LINK ${entry} ${folder}/${name} SYMBOLIC)
    endif()
  endforeach()
endfunction()

block()
  file(GLOB tools RELATIVE ${GODWIT_JDK} ${GODWIT_JDK}/bin/*)
  foreach(tool IN LISTS tools)
    configure_file(${GODWIT_JDK}/${tool} ${GODWIT_OVERLAY}/${tool} COPYONLY)
  endforeach()

  file(GLOB top ${GODWIT_JDK}/*)
  link_into(${GODWIT_OVERLAY} ${top})

  # Conda keeps what libjli, libjimage and libzip need just above the JDK, where a relative RPATH cannot follow.
  file(GLOB libraries ${GODWIT_JDK}/lib/*
       ${GODWIT_JDK}/../libz.so.1 ${GODWIT_JDK}/../libstdc++.so.6 ${GODWIT_JDK}/../libgcc_s.so.1)
  link_into(${GODWIT_OVERLAY}/lib ${libraries})
  file(CONFIGURE OUTPUT ${GODWIT_OVERLAY}/lib/jvm.cfg CONTENT "-server KNOWN\n-client IGNORE\n")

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

if(NOT GODWIT_SANITIZE)
  add_test(NAME install/moved COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/moved.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                                      ${GODWIT_JDK} ${PROJECT_VERSION})
endif()

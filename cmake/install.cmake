# What `cmake --install` and CPack deliver. Everything is in lib/godwit, and finds the rest from its own place.

set(private lib/godwit)
set(staged ${PROJECT_BINARY_DIR}/install)

block()
  set(name godwit-overhead)
  set(main_class overhead.Main)
  set(GODWIT_JDK [['"$build"'/hotspot]]) # It stands in single quotes.
  configure_file(bench/launcher.sh.in ${staged}/godwit-overhead @ONLY)
endblock()

install(TARGETS jvm godwit-meter DESTINATION ${private})
install(PROGRAMS scripts/find-jdk scripts/make-home scripts/make-image ${staged}/godwit-overhead DESTINATION ${private})
install(PROGRAMS cmake/installed-launcher.sh DESTINATION ${private} RENAME launcher)
install(DIRECTORY ${PROJECT_BINARY_DIR}/bench ${PROJECT_BINARY_DIR}/bench-jars ${PROJECT_BINARY_DIR}/training
        DESTINATION ${private})

file(MAKE_DIRECTORY ${staged}/bin)
foreach(command godwit godwit-home godwit-overhead)
  file(CREATE_LINK ../${private}/launcher ${staged}/bin/${command} SYMBOLIC)
endforeach()
install(DIRECTORY ${staged}/bin DESTINATION .)

install(DIRECTORY ${PROJECT_BINARY_DIR}/samples DESTINATION share/godwit)
install(FILES docs/godwit.1 DESTINATION share/man/man1)
install(FILES README.md DESTINATION share/doc/godwit)
install(FILES CHANGELOG.md DESTINATION share/doc/godwit OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/godwit FILES_MATCHING PATTERN *.md)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME godwit)
set(CPACK_PACKAGE_CONTACT "The Godwit maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Small Java virtual machine with a flight recorder built in")
set(CPACK_PACKAGE_DESCRIPTION "It runs on the class library of an OpenJDK 25, which it finds at run time.")
set(CPACK_PACKAGE_FILE_NAME godwit-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only recommended, because older distributions have no such package and any JDK 25 will do.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openjdk-25-jdk-headless | temurin-25-jdk")
include(CPack)

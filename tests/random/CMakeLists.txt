# Seeded random programs. For a long run: cmake -DGODWIT_RANDOM_PROGRAMS=2000 -DGODWIT_RANDOM_SEED=... build
set(GODWIT_RANDOM_SEED 1 CACHE STRING "The seed of the first random program")
set(GODWIT_RANDOM_PROGRAMS 30 CACHE STRING "How many random programs to test")

set(sources ${CMAKE_CURRENT_BINARY_DIR}/sources)
add_custom_command(
  OUTPUT ${sources}/RandomPrograms.java
  COMMAND ${GODWIT_JDK}/bin/java -XX:TieredStopAtLevel=1 ${CMAKE_CURRENT_SOURCE_DIR}/Generator.java ${sources}
          ${GODWIT_RANDOM_SEED} ${GODWIT_RANDOM_PROGRAMS}
  DEPENDS Generator.java
  COMMENT "Writing random programs"
  VERBATIM)
godwit_compile_java(java_random OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources}/RandomPrograms.java
                    OPTIONS -nowarn -sourcepath ${sources})
godwit_differential_test(random ARGS -cp ${CMAKE_CURRENT_BINARY_DIR}/classes RandomPrograms)

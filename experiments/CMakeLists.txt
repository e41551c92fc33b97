# Each folder is a VM of its own, which `godwit -XXaltjvm=<folder>` runs and the target experiment_<folder> builds. It is
# the usual VM with the folder's files linked in. A file whose path is also one of src/ takes that file's place, and
# events.inc adds entries to the recorder's schema.

# Writes under the folder a copy of the recorder's schema whose table ends with the events.
function(extend_schema events folder)
  set(header jfr/events/schema.h)
  set(table_end "};\n// clang-format on")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${header})
  file(READ ${PROJECT_SOURCE_DIR}/src/${header} schema)
  string(REPLACE "${table_end}" "#include \"${events}\"\n${table_end}" extended "${schema}")
  if(extended STREQUAL schema)
    message(FATAL_ERROR "The end of the table in ${header} was not found")
  endif()
  file(CONFIGURE OUTPUT ${folder}/${header} CONTENT "@extended@" @ONLY)
endfunction()

function(add_experiment name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${name}/*.cpp)
  if(NOT files)
    return()
  endif()
  list(JOIN files "|" replaced)
  list(TRANSFORM files PREPEND ${name}/)
  get_target_property(usual jvm SOURCES)
  list(TRANSFORM usual REPLACE "^(.<TARGET_OBJECTS:.*)$" "$<FILTER:\\1,EXCLUDE,/src/(${replaced}).o$>")

  set(events ${CMAKE_CURRENT_SOURCE_DIR}/${name}/events.inc)
  file(GLOB has_events CONFIGURE_DEPENDS ${events})
  if(has_events)
    # The schema is a constant that the whole recorder is compiled against.
    get_target_property(recorder godwit_jfr SOURCES)
    list(FILTER recorder EXCLUDE REGEX "/src/(${replaced})$")
    list(FILTER usual EXCLUDE REGEX godwit_jfr)
    list(APPEND files ${recorder})
  endif()

  set(target experiment_${name})
  add_library(${target} SHARED ${files} ${usual})
  godwit_precompile(${target} standard_library)
  set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
  if(has_events)
    extend_schema(${events} ${CMAKE_CURRENT_BINARY_DIR}/${name})
    target_include_directories(${target} BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
  endif()
  foreach(property LINK_LIBRARIES LINK_OPTIONS LINK_DEPENDS)
    get_target_property(value jvm ${property})
    set_target_properties(${target} PROPERTIES ${property} "${value}")
  endforeach()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME jvm LIBRARY_OUTPUT_DIRECTORY ${GODWIT_OVERLAY}/lib/${name})
  add_dependencies(${target} jvm)

  # Without a start-up image of its own it could not be compared with the usual VM.
  if(TARGET image)
    add_dependencies(${target} image)
    add_custom_command(
      TARGET ${target} POST_BUILD
      COMMAND ${PROJECT_SOURCE_DIR}/scripts/make-image ${GODWIT_OVERLAY} ${PROJECT_BINARY_DIR}/training -XXaltjvm=${name}
      VERBATIM)
  endif()
endfunction()

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS names)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    add_experiment(${name})
  endif()
endforeach()

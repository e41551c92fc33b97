# Each folder is a VM of its own, which `godwit -XXaltjvm=<folder>` runs and the target experiment_<folder> builds. It is
# the usual VM with the folder's files linked in. A file whose path is also one of src/ takes that file's place.

function(add_experiment name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${name}/*.cpp)
  if(NOT files)
    return()
  endif()
  list(JOIN files "|" replaced)
  list(TRANSFORM files PREPEND ${name}/)
  get_target_property(usual jvm SOURCES)
  list(TRANSFORM usual REPLACE "^(.<TARGET_OBJECTS:.*)$" "$<FILTER:\\1,EXCLUDE,/src/(${replaced}).o$>")

  set(target experiment_${name})
  add_library(${target} SHARED ${files} ${usual})
  foreach(property LINK_LIBRARIES LINK_OPTIONS LINK_DEPENDS)
    get_target_property(value jvm ${property})
    set_target_properties(${target} PROPERTIES ${property} "${value}")
  endforeach()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME jvm LIBRARY_OUTPUT_DIRECTORY ${GODWIT_OVERLAY}/lib/${name})
  add_dependencies(${target} jvm)
endfunction()

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(name IN LISTS names)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    add_experiment(${name})
  endif()
endforeach()

# Makes the start-up image beside libjvm.so, by running the VM that was just built.

set(objects_image ${GODWIT_OVERLAY}/lib/server/objects.image)
set(classes_image ${GODWIT_OVERLAY}/lib/server/classes.image)
godwit_compile_java(java_training OUTPUT ${PROJECT_BINARY_DIR}/training SOURCES src/boot/Training.java)

add_custom_command(
  OUTPUT ${objects_image} ${classes_image}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/make-image ${GODWIT_OVERLAY} ${PROJECT_BINARY_DIR}/training
  DEPENDS jvm java_training src/boot/Training.java
  COMMENT "Making the start-up image"
  VERBATIM)
add_custom_target(image ALL DEPENDS ${objects_image} ${classes_image})

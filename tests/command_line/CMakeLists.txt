# The ways to name a program, and the ways to get it wrong.

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(out ${CMAKE_CURRENT_BINARY_DIR})

godwit_compile_java(java_launched OUTPUT ${out}/classes OPTIONS --add-exports=java.base/jdk.internal.vm.annotation=ALL-UNNAMED
                    SOURCES programs/Echo.java programs/Limits.java programs/Parent.java programs/Reserved.java programs/Stacks.java)
godwit_compile_java(java_module OUTPUT ${out}/module
                    SOURCES modules/greeter/module-info.java modules/greeter/greeter/Main.java)
add_custom_command(
  OUTPUT ${out}/echo.jar
  COMMAND ${GODWIT_JDK}/bin/java ${here}/WriteClassFiles.java classes/Echo.class generated
  COMMAND ${GODWIT_JDK}/bin/jar --create --file echo.jar --main-class Echo -C classes .
  DEPENDS java_launched programs/Echo.java WriteClassFiles.java
  COMMENT "Writing old and damaged class files, and a jar"
  VERBATIM)
add_custom_target(java_generated ALL DEPENDS ${out}/echo.jar)
file(CONFIGURE OUTPUT arguments CONTENT "# A comment\n-cp \"${out}/classes\"\n-Dgreeting=\"good day\" Echo 'two words'\n")

function(launches name)
  godwit_differential_test(command_line/${name} MODES mixed ARGS ${ARGN})
endfunction()

function(refuses name message)
  godwit_differential_test(command_line/${name} MODES mixed FAILS_WITH ${message} ARGS ${ARGN})
endfunction()

set(echo -cp ${out}/classes Echo)
launches(class_path -Dgreeting=hello -Xms16m -Xss2m -ea ${echo} one "two words")
launches(jar -jar ${out}/echo.jar one)
launches(jar_on_class_path -cp ${out}/echo.jar Echo)
launches(module_path -p ${out}/module -m greeter/greeter.Main)
launches(module_options -p ${out}/module --add-modules java.sql --add-opens java.base/java.lang=greeter
         --add-exports java.base/jdk.internal.misc=greeter -m greeter/greeter.Main)
launches(argument_file @${out}/arguments last)
launches(source_file ${here}/programs/Echo.java one)
launches(limits -Xlog:disable -cp ${out}/classes Limits)
launches(child_process -cp ${out}/classes Parent)
godwit_differential_test(command_line/smallest_stack MODES int comp ARGS -Xss144k -cp ${out}/classes Stacks)
godwit_differential_test(command_line/reserved_stack MODES int comp ARGS -Xbootclasspath/a:${out}/classes Reserved)

foreach(version 45 49 52)
  godwit_differential_test(command_line/class_version_${version} ARGS -cp ${out}/generated/version${version} Old)
endforeach()

refuses(missing_class "Could not find or load main class" -cp ${out}/classes Absent)
refuses(missing_jar "Unable to access jarfile" -jar ${out}/absent.jar)
refuses(corrupt_jar "Invalid or corrupt jarfile" -jar ${out}/classes/Echo.class)
refuses(missing_module "Module absent not found" -m absent/absent.Main)
refuses(missing_main "Main method not found" java.lang.Object)
refuses(unknown_option "Unrecognized option" -nonsense ${echo})
refuses(unknown_x_option "Unrecognized option" -Xnonsense ${echo})
refuses(unknown_xx_option "Unrecognized VM option" -XX:+Qwertyuiop ${echo})
refuses(malformed_heap_size "Invalid maximum heap size" -Xmx12q ${echo})
refuses(overflowing_heap_size "Invalid maximum heap size" -Xmx99999999999999999999g ${echo})
refuses(tiny_heap "Too small maximum heap" -Xmx1k ${echo})
refuses(initial_heap_over_maximum "Initial heap size set to a larger value" -Xms128m -Xmx64m ${echo})
refuses(malformed_stack_size "Invalid thread stack size" -Xss12q ${echo})
refuses(truncated_class "Truncated class file" -cp ${out}/generated/truncated Echo)
refuses(bad_magic "Incompatible magic value" -cp ${out}/generated/bad_magic Echo)
refuses(too_new_class "UnsupportedClassVersionError" -cp ${out}/generated/too_new Echo)

# The compiler's switches, limits and listings.
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(programs ${PROJECT_BINARY_DIR}/tests/programs)
godwit_compile_java(compiler_classes OUTPUT ${classes} SOURCES Fickle.java HandWritten.java HotInitializers.java HugeMethods.java)

foreach(switch Inline InlineNatives UseCHA UseTypeProfile Speculate FoldStableValues UseValueNumbering LoopPeeling
               RangeCheckElimination DoEscapeAnalysis UseOnStackReplacement)
  godwit_differential_test(compiler/without_${switch} MODES mixed GODWIT_ARGS -Xbatch -XX:-${switch}
                           ARGS -cp ${programs} InvokeLambdas)
endforeach()

godwit_differential_test(compiler/huge_methods MODES mixed comp GODWIT_ARGS -Xbatch ARGS -cp ${classes} HugeMethods 65000)
godwit_differential_test(compiler/hand_written MODES int comp deopt ARGS -cp ${classes} HandWritten)
godwit_differential_test(compiler/hot_initializers MODES int mixed comp ARGS -cp ${classes} HotInitializers)

# prints(<name> <regular expression> <regular expression that must not match> <argument>...)
function(prints name wanted unwanted)
  add_test(NAME compiler/${name} COMMAND ${GODWIT_LAUNCHER} -Xbatch -cp ${classes} ${ARGN})
  set_tests_properties(compiler/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${wanted}" FAIL_REGULAR_EXPRESSION "${unwanted}")
endfunction()

prints(huge_methods_are_compiled "Huge_cases_65000::run \\([0-9]+ bytes" "run[^\n]*not compiled"
       -XX:+PrintCompilation HugeMethods 65000)
string(REPEAT "Fickle::choose .*" 7 seven_times)
prints(deoptimisation_ends "${seven_times}settled" "${seven_times}Fickle::choose "
       -XX:+PrintCompilation -XX:CompileCommand=exclude,Fickle::main Fickle)
prints(listing "Add.I s1 1.*; Add in choose@[0-9]+\n.*call deoptimize" "2147483647|\\.db 0xE8"
       -XX:PrintCode=Fickle::choose Fickle)

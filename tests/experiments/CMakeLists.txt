# The walks of docs/experiments.md.
set(programs -cp ${PROJECT_BINARY_DIR}/tests/programs)

godwit_differential_test(experiments/thrifty MODES mixed GODWIT_ARGS -XXaltjvm=thrifty -XX:+VerifyHeap
                         ARGS ${programs} GcGraphMutation)

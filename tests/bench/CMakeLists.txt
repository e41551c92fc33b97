# The tools of bench/. Nothing here asserts on a time.
set(bench ${PROJECT_BINARY_DIR}/godwit-bench)

add_test(NAME bench/help COMMAND ${bench} --help)
set_tests_properties(bench/help PROPERTIES PASS_REGULAR_EXPRESSION "kernels .*Regex.*programs .*small/javac.*startup .*Hello")

add_test(NAME bench/startup COMMAND ${bench} --suites=startup --workloads=Hello,File* --rounds=1)
set_tests_properties(bench/startup PROPERTIES PASS_REGULAR_EXPRESSION "Wall time.*Hello.*Peak resident memory.*FileIo")

add_test(NAME bench/kernel COMMAND ${bench} --suites=kernels --workloads=Trees --configs=c1,godwit --rounds=1 --warm-up=1 --measure=1)
set_tests_properties(bench/kernel PROPERTIES PASS_REGULAR_EXPRESSION "Speed over c1.*Trees")

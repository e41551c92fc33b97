// The report of a crash inside the VM or in native code.
#pragma once

namespace godwit::boot {

/// From now on a fault or an abort prints the native and Java stacks of its thread to stderr, and the process aborts.
void install_crash_report();

}  // namespace godwit::boot

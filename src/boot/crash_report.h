// The report of a crash inside the VM or in native code.
#pragma once

namespace godwit::boot {

/// From now on a fault or an abort prints the Java and native stacks of its thread to stderr, flushes the recordings,
/// and ends the process by SIGABRT.
void install_crash_report();

}  // namespace godwit::boot

// The one place that knows all the parts of the VM, and the order in which they start.
#pragma once

namespace godwit::boot {

/// Starts the VM that `options()` describes, in the calling thread, which becomes "main" and returns in native code.
/// Throws std::runtime_error with a message for the user.
void start_vm();

/// Waits for the threads that are not daemons, runs the shutdown hooks and stops all Java code for good. The caller is
/// in native code or is not attached.
void destroy_vm();

}  // namespace godwit::boot

// What every Java thread is doing, as text.
#pragma once

namespace godwit::classlib {

/// To stdout, in the layout of HotSpot's dumps. A safepoint.
void print_thread_dump();

}  // namespace godwit::classlib

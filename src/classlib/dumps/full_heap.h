// What the options ask for when the heap first runs out: a dump, and then perhaps the end of the process.
#pragma once

namespace godwit::classlib {

void watch_for_full_heap();

}  // namespace godwit::classlib

// -XX:+VerifyHeap. A broken invariant ends the process with a message that says which, and where.
#pragma once

#include <span>

#include "gc/heap_state.h"

namespace godwit::gc {

/// Checks that `object`, which was read from the address `source`, looks like an object.
void verify_object(const HeapState& heap, Address object, Address source);

/// In a pause after dead references are cleared: walks all that the roots and the marked objects can reach.
void verify_heap(HeapState& heap, std::span<Region* const> condemned);

}  // namespace godwit::gc

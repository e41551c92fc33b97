// The search for shortest paths from the roots to a few objects. It runs beside the program, on a Snapshot.
//
// It goes breadth-first and keeps its whole queue, so an object's parent is an earlier entry. Parents come in the same
// order as their children, and one sweep back through the queue therefore climbs from all targets at once. That takes
// 8 bytes for each object that it reaches, and a bit for each word of the heap.
#pragma once

#include "gc/paths/snapshot.h"

namespace godwit::gc {

/// Ends by calling the query's `report`. `pending_references` is the one root that belongs to no RootStore.
void search_paths(HeapState& heap, Runtime& runtime, Snapshot& snapshot, Slot& pending_references, PathQuery& query);

}  // namespace godwit::gc

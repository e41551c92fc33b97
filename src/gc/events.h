// What the collector publishes (see base/event.h). Times are on the monotonic clock and names are string literals.
// Unless an event says otherwise it is delivered in one of the collector's threads, which are not mutators, outside any
// pause and with no ranked lock held.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/clock.h"
#include "base/event.h"

namespace godwit::gc {

struct HeapUsage {
  std::size_t used;
  std::size_t committed;
};

struct CycleEnded {
  std::uint32_t id;
  std::string_view name;   // "Godwit Minor" or "Godwit Major".
  std::string_view cause;  // In HotSpot's words where it has them: "System.gc()", "Allocation Rate" and so on.
  Nanos start;
  Nanos end;
  Nanos sum_of_pauses;
  Nanos longest_pause;
  HeapUsage before;
  HeapUsage after;
  std::uintptr_t heap_start;
  std::size_t heap_reserved;
};

struct PhaseEnded {
  std::uint32_t cycle_id;
  std::string_view name;
  bool is_pause;
  Nanos start;
  Nanos end;
};

/// In bytes of regions.
struct RegionsSelected {
  std::size_t examined = 0;
  std::size_t freed = 0;
  std::size_t to_empty = 0;
  Nanos start = 0;
  Nanos end = 0;
};

struct ReferencesCleared {
  std::uint32_t cycle_id;
  std::array<std::size_t, 5> counts;  // By ReferenceKind.
};

/// An allocation is about to fail, though everything has been collected. Delivered in its mutator, at a safepoint.
struct HeapExhausted {
  std::size_t size;
};

// The rest are delivered in a mutator, at a site that is not reentrant (base/non_reentrant.h).

struct AllocationStalled {
  std::size_t size;
  Nanos start;
  Nanos end;
};

/// The thread has opened a region for its allocations, or has failed to. `start` is 0 if nobody was listening then.
struct RegionAllocated {
  std::size_t size;
  bool is_large;
  bool is_reused;
  bool succeeded;
  Nanos start;
  Nanos end;
};

/// A barrier needed an object before the collector had moved it, and so moved its block itself. `start` is as above.
struct BarrierRelocated {
  std::size_t size;  // Of all that it moved.
  Nanos start;
  Nanos end;
};

}  // namespace godwit::gc

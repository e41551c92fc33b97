// What the collector publishes (see base/event.h). Times are on the monotonic clock and names are string literals.
// Unless an event says otherwise it is delivered in one of the collector's threads, which are not mutators, outside any
// pause and with no ranked lock held.
#pragma once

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

/// Delivered in the mutator that waited. The site is not reentrant: a listener must not touch the heap, take a ranked
/// lock other than a leaf, or reach a safepoint.
struct AllocationStalled {
  std::size_t size;
  Nanos start;
  Nanos end;
};

}  // namespace godwit::gc

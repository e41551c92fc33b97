// The figures behind the memory beans. Any thread may ask, and nothing here reaches a safepoint.
#pragma once

#include <array>
#include <optional>

#include "gc/events.h"

namespace godwit::classlib {

/// In bytes, as java.lang.management.MemoryUsage has them.
struct Usage {
  std::int64_t initial = 0;
  std::int64_t used = 0;
  std::int64_t committed = 0;
  std::int64_t max = -1;
};

/// Generations share the heap's regions and have no size of their own, so the heap is one pool.
enum class Pool : std::uint8_t { kHeap, kMetadata, kCode };
inline constexpr std::array kPools{Pool::kHeap, Pool::kMetadata, Pool::kCode};

inline constexpr std::array<std::string_view, 2> kCollectorNames{"Godwit Minor", "Godwit Major"};

Usage usage_of(Pool pool);
Usage heap_usage(gc::HeapUsage usage);
/// The most that was seen by a caller, or at either end of a collection.
Usage peak_usage_of(Pool pool);
void reset_peak_usage(Pool pool);

struct Collection {
  gc::CycleEnded cycle;
  std::int64_t number;  // Among its collector's, from 1.
  Nanos total_time;     // Of those so far.
};

/// Of one of `kCollectorNames`, or of either if the name is empty.
std::optional<Collection> last_collection(std::string_view collector);

Collection count_collection(const gc::CycleEnded& cycle);

}  // namespace godwit::classlib

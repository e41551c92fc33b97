#include "classlib/management/memory_usage.h"

#include "base/arena.h"
#include "base/mutex.h"
#include "base/options.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

constinit Mutex lock{LockRank::kLeaf};
std::array<Usage, kPools.size()> peaks GW_GUARDED_BY(lock);
std::array<std::optional<Collection>, kCollectorNames.size()> last GW_GUARDED_BY(lock);

std::int64_t as_signed(std::size_t size) { return static_cast<std::int64_t>(size); }

Usage present_usage(Pool pool) {
  if (pool == Pool::kHeap) return heap_usage({vm::heap().used(), vm::heap().committed()});
  const std::int64_t used = as_signed(pool == Pool::kCode ? vm::code_cache_used() : Arena::reserved_by_all());
  return {.used = used, .committed = used, .max = pool == Pool::kCode ? as_signed(options().code_cache_size) : -1};
}

/// Returns the peak.
Usage observe(Pool pool, const Usage& usage) {
  const Locked locked(lock);
  Usage& peak = peaks[static_cast<std::size_t>(pool)];
  peak = {usage.initial, std::max(peak.used, usage.used), std::max(peak.committed, usage.committed), usage.max};
  return peak;
}

}  // namespace

// The two sizes may be of different moments, and MemoryUsage insists on their order.
Usage heap_usage(gc::HeapUsage usage) {
  return {as_signed(options().initial_heap_size), as_signed(usage.used),
          as_signed(std::max(usage.used, usage.committed)), as_signed(vm::heap().max_size())};
}

Usage usage_of(Pool pool) {
  const Usage usage = present_usage(pool);
  observe(pool, usage);
  return usage;
}

Usage peak_usage_of(Pool pool) { return observe(pool, present_usage(pool)); }

void reset_peak_usage(Pool pool) {
  const Usage usage = present_usage(pool);
  const Locked locked(lock);
  peaks[static_cast<std::size_t>(pool)] = usage;
}

std::optional<Collection> last_collection(std::string_view collector) {
  const Locked locked(lock);
  std::optional<Collection> found;
  for (const std::optional<Collection>& each : last) {
    if (!each || (!collector.empty() && each->cycle.name != collector)) continue;
    if (!found || each->cycle.end > found->cycle.end) found = each;
  }
  return found;
}

Collection count_collection(const gc::CycleEnded& cycle) {
  observe(Pool::kHeap, heap_usage(cycle.before));
  observe(Pool::kHeap, heap_usage(cycle.after));
  const Locked locked(lock);
  std::optional<Collection>& previous = last[cycle.name == kCollectorNames[0] ? 0 : 1];
  const Collection before = previous.value_or(Collection{});
  previous = Collection{cycle, before.number + 1, before.total_time + cycle.end - cycle.start};
  return *previous;
}

}  // namespace godwit::classlib

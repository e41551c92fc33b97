#include "vm/code/compiled/code_cache.h"

#include <atomic>
#include <map>
#include <set>

#include "base/reservation.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/objects/allocation.h"

namespace godwit::vm {
namespace {

/// No two pieces of code share a granule, so one table entry for each finds the code in a single step.
constexpr std::size_t kGranule = 64;

/// The free parts of a range. The best fit is taken, and neighbours merge.
class FreeRanges {
 public:
  /// Returns 0 if no part is long enough.
  Address take(std::size_t size) {
    const auto best = by_size_.lower_bound({size, 0});
    if (best == by_size_.end()) return 0;
    const auto [length, begin] = *best;
    remove(begin);
    if (length > size) insert(begin + size, length - size);
    return begin;
  }

  void give(Address begin, std::size_t size) {
    if (by_address_.contains(begin + size)) size += remove(begin + size);
    if (auto before = by_address_.lower_bound(begin); before != by_address_.begin()) {
      if (--before; before->first + before->second == begin) {
        begin = before->first;
        size += remove(begin);
      }
    }
    insert(begin, size);
  }

 private:
  void insert(Address begin, std::size_t size) {
    by_address_.emplace(begin, size);
    by_size_.emplace(size, begin);
  }

  std::size_t remove(Address begin) {
    const std::size_t size = by_address_.extract(begin).mapped();
    by_size_.erase({size, begin});
    return size;
  }

  std::map<Address, std::size_t> by_address_;
  std::set<std::pair<std::size_t, Address>> by_size_;
};

using Owner = std::atomic<CompiledCode*>;

struct CodeCache {
  Reservation code;
  Reservation owners;
  std::atomic<Nanos> full_until = 0;
  std::atomic<std::size_t> used = 0;

  Mutex lock{LockRank::kLeaf};
  FreeRanges free GW_GUARDED_BY(lock);
  std::size_t next_cycle_at GW_GUARDED_BY(lock);
  std::vector<CompiledCode*> registered GW_GUARDED_BY(lock);

  explicit CodeCache(std::size_t size)
      : code(size, Reservation::Use::kCode),
        owners(size / kGranule * sizeof(Owner), Reservation::Use::kData),
        next_cycle_at(size / 2) {
    free.give(code.begin(), size);
  }

  Owner& owner_of(Address pc) const { return pointer_to<Owner>(owners.begin())[(pc - code.begin()) / kGranule]; }
  std::size_t halfway_to_full() const { return std::max((used + code.size()) / 2, used + code.size() / 8); }

  void set_owner(Address begin, std::size_t size, CompiledCode* owner) const {
    for (Address pc = begin; pc < begin + size; pc += kGranule) owner_of(pc).store(owner, std::memory_order_release);
  }
};

CodeCache* cache = nullptr;

}  // namespace

void create_code_cache(std::size_t size) { cache = new CodeCache(align_up(size, kGranule)); }

Address allocate_code(std::size_t size) {
  const std::size_t padded = align_up(size, kGranule);
  Address begin = 0;
  {
    const Locked locked(cache->lock);
    begin = cache->free.take(padded);
    if (begin == 0) {
      if (is_code_cache_full()) return 0;
      cache->full_until = monotonic_now() + kFullCacheRest;
    } else if (cache->used += padded; cache->used <= cache->next_cycle_at) {
      return begin;
    }
    cache->next_cycle_at = cache->halfway_to_full();
    if (cache->registered.empty()) return begin;  // The VM's own code comes before there is a collector.
  }
  heap().request_major_cycle("CodeCache GC Threshold");
  return begin;
}

void free_code(Address begin, std::size_t size) {
  cache->set_owner(begin, size, nullptr);
  const Locked locked(cache->lock);
  cache->free.give(begin, align_up(size, kGranule));
  cache->used -= align_up(size, kGranule);
  cache->next_cycle_at = std::min(cache->next_cycle_at, cache->halfway_to_full());
  cache->full_until = 0;
}

bool is_code_cache_full() { return monotonic_now() < cache->full_until; }

std::size_t code_cache_used() { return cache->used; }

void register_code(CompiledCode& code) {
  cache->set_owner(code.begin, code.size, &code);
  const Locked locked(cache->lock);
  cache->registered.push_back(&code);
}

std::vector<CompiledCode*> registered_code() {
  const Locked locked(cache->lock);
  return cache->registered;
}

void unregister_code(FunctionRef<bool(CompiledCode*)> is_unused) {
  const Locked locked(cache->lock);
  std::erase_if(cache->registered, is_unused);
}

CompiledCode* find_code(Address pc) {
  return cache->code.contains(pc) ? cache->owner_of(pc).load(std::memory_order_acquire) : nullptr;
}

void for_each_code(FunctionRef<void(CompiledCode&)> visit) {
  for (CompiledCode* code : registered_code()) {
    if (!code->is_abandoned) visit(*code);
  }
}

}  // namespace godwit::vm

#include "vm/counters/counters.h"

#include <sys/mman.h>

#include <algorithm>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "base/reservation.h"

namespace godwit::vm {
namespace {

/// An array takes memory only for the pages that its thread has counted in.
constexpr std::size_t kMostCounters = std::size_t{1} << 23U;

std::size_t index_of(CounterId counter) { return static_cast<std::size_t>(counter); }

/// Both are kNone in a counter that is not joint.
struct Parts {
  CounterId first;
  CounterId last;

  Word key() const { return index_of(first) << 32U | index_of(last); }
};

class Store {
 public:
  Mutex lock{LockRank::kLeaf};
  std::vector<Share*> arrays GW_GUARDED_BY(lock);
  std::vector<Share*> idle_arrays GW_GUARDED_BY(lock);
  // By counter.
  std::vector<Parts> parts GW_GUARDED_BY(lock){Parts{}};
  std::vector<std::uint64_t> corrections GW_GUARDED_BY(lock){0};  // Added to the shares, modulo 2^64.

  std::vector<CounterId> unused GW_GUARDED_BY(lock);
  HashMap<Word, CounterId, WordHash> joints GW_GUARDED_BY(lock);

  CounterId make(Parts made_of, std::uint64_t preset) GW_REQUIRES(lock) {
    if (unused.empty()) {
      if (parts.size() == kMostCounters) fatal("there are too many methods to count");
      unused.push_back(static_cast<CounterId>(parts.size()));
      parts.emplace_back();
      corrections.emplace_back();
    }
    const CounterId counter = unused.back();
    unused.pop_back();
    parts[index_of(counter)] = made_of;
    if (preset != 0) {
      for (Share* array : arrays) array[index_of(counter)] = preset;
      corrections[index_of(counter)] = -preset * arrays.size();
    }
    return counter;
  }

  std::uint64_t own_sum(std::size_t index) const GW_REQUIRES(lock) {
    std::uint64_t sum = corrections[index];
    for (const Share* array : arrays) sum += array[index].load(std::memory_order_relaxed);
    return sum;
  }

  /// Visits the counter, or all those that it stands for.
  template <typename Visit>
  void for_each_part(std::size_t index, Visit visit) const GW_REQUIRES(lock) {
    for (; parts[index].last != CounterId::kNone; index = index_of(parts[index].first))
      visit(index_of(parts[index].last));
    visit(index);
  }

  void clear(std::size_t index) GW_REQUIRES(lock) {
    corrections[index] = 0;
    for (Share* array : arrays) {
      if (array[index] != 0) array[index] = 0;  // A needless store would take a page.
    }
  }

  void release(std::size_t index) GW_REQUIRES(lock) {
    clear(index);
    joints.erase(std::exchange(parts[index], {}).key());
    unused.push_back(static_cast<CounterId>(index));
  }
};

Store store;

}  // namespace

CounterId make_counter(std::uint64_t preset) {
  const Locked locked(store.lock);
  return store.make({}, preset);
}

void free_counters(std::span<const CounterId> counters) {
  const Locked locked(store.lock);
  std::vector<bool> is_freed(store.parts.size());
  for (const CounterId counter : counters) is_freed[index_of(counter)] = true;
  const std::span<std::uint64_t> corrections = store.corrections;
  for (std::size_t index = 1; index < is_freed.size(); ++index) {
    store.for_each_part(index, [&](std::size_t part) { is_freed[index] = is_freed[index] || is_freed[part]; });
    if (!is_freed[index] || store.parts[index].last == CounterId::kNone) continue;
    const std::uint64_t sum = store.own_sum(index);
    store.for_each_part(index, [&](std::size_t part) { corrections[part] += sum; });
  }
  for (std::size_t index = 1; index < is_freed.size(); ++index) {
    if (is_freed[index]) store.release(index);
  }
}

CounterId joint_counter(CounterId first, CounterId last, std::uint64_t preset) {
  if (first == CounterId::kNone) return last;
  if (last == CounterId::kNone) return first;
  const Locked locked(store.lock);
  const Parts parts{first, last};
  const auto [entry, is_new] = store.joints.try_emplace(parts.key());
  if (is_new) entry.value() = store.make(parts, preset);
  return entry->second;
}

CounterSums::CounterSums() {
  const Locked locked(store.lock);
  sums_.resize(store.parts.size());
  for (std::size_t index = 1; index < sums_.size(); ++index) {
    const std::uint64_t sum = store.own_sum(index);
    if (sum != 0) store.for_each_part(index, [&](std::size_t part) { sums_[part] += sum; });
  }
}

std::uint64_t sum_of_shares(CounterId counter) {
  const Locked locked(store.lock);
  return store.own_sum(index_of(counter));
}

void clear_counter(CounterId counter) {
  const Locked locked(store.lock);
  store.clear(index_of(counter));
}

std::uint64_t greatest_share(CounterId counter) {
  const Locked locked(store.lock);
  std::uint64_t greatest = 0;
  for (const Share* array : store.arrays) greatest = std::max(greatest, array[index_of(counter)].load());
  return greatest;
}

void Shares::take_array() {
  const Locked locked(store.lock);
  if (store.idle_arrays.empty()) {
    const Reservation& memory = *new Reservation(kMostCounters * sizeof(Share), Reservation::Use::kData);
    madvise(pointer_to<void>(memory.begin()), memory.size(), MADV_NOHUGEPAGE);
    array = store.arrays.emplace_back(pointer_to<Share>(memory.begin()));
  } else {
    array = store.idle_arrays.back();
    store.idle_arrays.pop_back();
  }
}

Shares::~Shares() {
  if (array == nullptr) return;
  const Locked locked(store.lock);
  store.idle_arrays.push_back(array);
}

}  // namespace godwit::vm

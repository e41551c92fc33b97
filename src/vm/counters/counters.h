// 64-bit counters that any number of threads add to with no lock, no atomic instruction and no lost update.
//
// Each thread has an array with its own share of every counter, and a reader adds up the shares. The array of a thread
// that ends goes to the next one as it is, so nothing is ever folded or cleared. A virtual thread uses its carrier's.
//
// A *joint* counter stands for two others, of which the first may be joint too. So one addition does for all the
// methods that a stretch of compiled code has inlined.
//
// Everything here takes only leaf locks, and reaches no safepoint.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace godwit::vm {

/// An index in each thread's array. Adding to kNone does no harm.
enum class CounterId : std::uint32_t { kNone };

using Share = std::atomic<std::uint64_t>;

/// Its sum is zero. Tests have the shares that exist start at `preset`, so that they soon pass 32 bits.
CounterId make_counter(std::uint64_t preset = 0);
/// Nobody adds to them any more, directly or through a joint counter. Those are freed too.
void free_counters(std::span<const CounterId> counters);

/// The counter that stands for both. `first` may be kNone, and `last` is not joint.
CounterId joint_counter(CounterId first, CounterId last, std::uint64_t preset);

/// The sum of each counter, with what was added through joint ones.
class CounterSums {
 public:
  CounterSums();

  std::uint64_t operator[](CounterId counter) const {
    const auto index = static_cast<std::size_t>(counter);
    return index < sums_.size() ? sums_[index] : 0;
  }

 private:
  std::vector<std::uint64_t> sums_;
};

// For a counter that is part of no joint one. Its shares may also each hold a maximum.
std::uint64_t sum_of_shares(CounterId counter);
std::uint64_t greatest_share(CounterId counter);
void clear_counter(CounterId counter);

/// One thread's shares. Generated code reads `array`.
struct Shares {
  Share* array = nullptr;

  Shares() = default;
  Shares(const Shares&) = delete;
  Shares& operator=(const Shares&) = delete;
  ~Shares();

  /// Until this is called, there is no array.
  void prepare() {
    if (array == nullptr) take_array();
  }

  std::uint64_t get(CounterId counter) const { return at(counter).load(std::memory_order_relaxed); }
  void set(CounterId counter, std::uint64_t value) const { at(counter).store(value, std::memory_order_relaxed); }
  void add(CounterId counter, std::uint64_t amount = 1) const { set(counter, get(counter) + amount); }

 private:
  void take_array();
  Share& at(CounterId counter) const { return array[static_cast<std::size_t>(counter)]; }
};

}  // namespace godwit::vm

// Where signal handlers leave their samples. A handler only stores into a slot, so whatever locks its thread holds do
// not matter, and nobody waits for it.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "base/clock.h"
#include "base/reservation.h"
#include "jfr/events/stack.h"

namespace godwit::jfr {

struct Sample {
  enum class Kind : std::uint8_t { kExecution, kCpuTime, kNative };

  Kind kind;
  bool is_walked;
  int lost_before;  // How many of this kind and thread have found no slot since the last that did.
  int periods;      // The kernel looks at timers only on its own ticks, so one signal may stand for several.
  std::int64_t thread_id;
  std::int64_t virtual_thread_id;
  Nanos time;
  Nanos cost;
  Stack stack;
};

class SampleSlots {
 public:
  /// Only the slots that are used take memory, and the first free one is always the next.
  explicit SampleSlots(std::size_t count) : memory_(count * sizeof(Sample), Reservation::Use::kData), states_(count) {}

  /// Lets `fill` write a free slot, which is kept if that returns true. Returns how many were in use before it, or
  /// nothing if all were. Safe in a signal handler.
  std::optional<std::size_t> add(FunctionRef<bool(Sample&)> fill) {
    for (std::size_t place = 0; place < states_.size(); ++place) {
      State free = State::kFree;
      if (states_[place].load(std::memory_order_relaxed) != free) continue;
      if (!states_[place].compare_exchange_strong(free, State::kFilling)) continue;
      const bool is_kept = fill(*new (slot(place)) Sample);
      states_[place].store(is_kept ? State::kFilled : State::kFree, std::memory_order_release);
      return place;
    }
    return std::nullopt;
  }

  /// Visits and frees the filled slots. One thread calls it at a time.
  void drain(FunctionRef<void(const Sample&)> visit) {
    for (std::size_t place = 0; place < states_.size(); ++place) {
      if (states_[place].load(std::memory_order_acquire) != State::kFilled) continue;
      visit(*slot(place));
      states_[place].store(State::kFree, std::memory_order_release);
    }
  }

 private:
  enum class State : std::uint8_t { kFree, kFilling, kFilled };

  Sample* slot(std::size_t place) const { return pointer_to<Sample>(memory_.begin()) + place; }

  Reservation memory_;
  std::vector<std::atomic<State>> states_;
};

}  // namespace godwit::jfr

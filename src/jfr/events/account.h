// What godwit.RecorderCost cannot read off the records: the cost of events that were never committed.
#pragma once

#include <array>
#include <atomic>

#include "jfr/events/schema.h"

namespace godwit::jfr {

/// Estimates how many events a threshold or a throttle has turned away, from one in every few dozen of a thread.
class TurnedAway {
 public:
  static void note(TypeIndex type) {
    // A prime, so that no pattern of types keeps step with it.
    constexpr std::uint8_t kShare = 61;
    static thread_local std::uint8_t left = kShare / 2;
    if (--left != 0) return;
    left = kShare;
    counts_[type].fetch_add(kShare, std::memory_order_relaxed);
  }

  /// For one that was prepared at some cost, and may well never be committed.
  static void note_timed(TypeIndex type, Nanos start) {
    constexpr Nanos kLongest = 50'000;  // Any more is time in which the thread had no processor.
    ++counts_[type];
    times_[type] += std::min(monotonic_now() - start, kLongest);
  }

  static std::uint64_t count(TypeIndex type) { return counts_[type]; }
  /// 0 if the type's are not timed.
  static Nanos time(TypeIndex type) { return times_[type]; }

 private:
  static inline std::array<std::atomic<std::uint64_t>, kTypeCount> counts_{};
  static inline std::array<std::atomic<Nanos>, kTypeCount> times_{};
};

/// Of something that is too brief to be timed one by one.
Nanos time_of_one(auto step) {
  constexpr int kRounds = 64;
  Nanos least = kNanosPerSecond;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Nanos start = monotonic_now();
    for (int round = 0; round < kRounds; ++round) step();
    least = std::min(least, (monotonic_now() - start) / kRounds);
  }
  return least;
}

}  // namespace godwit::jfr

// Clocks, in nanoseconds.
#pragma once

#include <cstdint>
#include <ctime>

namespace godwit {

using Nanos = std::int64_t;

inline constexpr Nanos kNanosPerMilli = 1'000'000;
inline constexpr Nanos kNanosPerSecond = 1'000'000'000;

inline Nanos read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

/// The clock of every event and deadline. Safe in a signal handler.
inline Nanos monotonic_now() { return read_clock(CLOCK_MONOTONIC); }

/// Time since 1970.
inline Nanos wall_clock_now() { return read_clock(CLOCK_REALTIME); }

inline timespec to_timespec(Nanos time) { return {time / kNanosPerSecond, time % kNanosPerSecond}; }

}  // namespace godwit

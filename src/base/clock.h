// Clocks, in nanoseconds.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <ctime>
#include <limits>

namespace godwit {

using Nanos = std::int64_t;

inline constexpr Nanos kNanosPerMilli = 1'000'000;
inline constexpr Nanos kNanosPerSecond = 1'000'000'000;

/// A deadline that does not come, or a time without a limit.
inline constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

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

struct CpuTime {
  Nanos user = 0;
  Nanos system = 0;
};

/// `whose` is RUSAGE_SELF or RUSAGE_THREAD.
inline CpuTime cpu_time_of(int whose) {
  const auto nanos = [](timeval time) { return time.tv_sec * kNanosPerSecond + time.tv_usec * 1000; };
  rusage usage{};
  getrusage(whose, &usage);
  return {nanos(usage.ru_utime), nanos(usage.ru_stime)};
}

}  // namespace godwit

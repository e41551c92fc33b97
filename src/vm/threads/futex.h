// Sleeping on a word of memory. Unlike std::atomic::wait, this has deadlines and never spins or yields first.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <limits>

#include "base/clock.h"

namespace godwit::vm {

/// Sleeps if `word` holds `expected`. May return early; returns false once the monotonic clock has passed `deadline`.
template <typename T>
bool futex_wait(std::atomic<T>& word, T expected, Nanos deadline = kNever) {
  static_assert(sizeof(T) == sizeof(std::uint32_t));
  const timespec time = to_timespec(deadline);
  return syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == kNever ? nullptr : &time, nullptr,
                 FUTEX_BITSET_MATCH_ANY) == 0 ||
         errno != ETIMEDOUT;
}

template <typename T>
void futex_wake_all(std::atomic<T>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
}

}  // namespace godwit::vm

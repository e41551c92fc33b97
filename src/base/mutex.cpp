#include "base/mutex.h"

#include "base/non_reentrant.h"
#include "base/text/format.h"

namespace godwit {
namespace {

thread_local std::uint32_t held_ranks = 0;

std::uint32_t bit_of(LockRank rank) { return 1U << static_cast<unsigned>(rank); }

}  // namespace

GW_THREAD_SAFETY(no_thread_safety_analysis) void Mutex::lock() {
  GW_ASSERT(!NonReentrantScope::is_active());
  if constexpr (kDebugBuild) {
    if (held_ranks >= bit_of(rank_)) {
      fatal(format("lock of rank {} taken out of order (ranks held: {:#b})", static_cast<int>(rank_), held_ranks));
    }
    held_ranks |= bit_of(rank_);
  }
  pthread_mutex_lock(&mutex_);
}

GW_THREAD_SAFETY(no_thread_safety_analysis) void Mutex::unlock() {
  if constexpr (kDebugBuild) held_ranks &= ~bit_of(rank_);
  pthread_mutex_unlock(&mutex_);
}

void Condition::wait(Mutex& mutex) { pthread_cond_wait(&condition_, &mutex.mutex_); }

bool Condition::wait_until(Mutex& mutex, Nanos deadline) {
  const timespec time = to_timespec(deadline);
  return pthread_cond_clockwait(&condition_, &mutex.mutex_, CLOCK_MONOTONIC, &time) == 0;
}

void Condition::notify_one() { pthread_cond_signal(&condition_); }

void Condition::notify_all() { pthread_cond_broadcast(&condition_); }

}  // namespace godwit

// Ranked locks, with the annotations of Clang's thread-safety analysis.
//
// Waiting for a Mutex or a Condition holds up safepoints. So a thread that runs Java never reaches a safepoint while it
// holds one, and a wait that can be long belongs inside a vm::BlockedScope.
#pragma once

#include <pthread.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/fatal.h"
#include "base/lock_rank.h"

#ifdef __clang__
#define GW_THREAD_SAFETY(attribute) __attribute__((attribute))
#else
#define GW_THREAD_SAFETY(attribute)
#endif
#define GW_GUARDED_BY(lock) GW_THREAD_SAFETY(guarded_by(lock))
#define GW_REQUIRES(...) GW_THREAD_SAFETY(requires_capability(__VA_ARGS__))
#define GW_EXCLUDES(...) GW_THREAD_SAFETY(locks_excluded(__VA_ARGS__))
#define GW_ACQUIRES(...) GW_THREAD_SAFETY(acquire_capability(__VA_ARGS__))
#define GW_RELEASES(...) GW_THREAD_SAFETY(release_capability(__VA_ARGS__))

namespace godwit {

class GW_THREAD_SAFETY(capability("mutex")) Mutex : Pinned {
 public:
  explicit constexpr Mutex(LockRank rank) : rank_(rank) {}

  void lock() GW_ACQUIRES();
  void unlock() GW_RELEASES();

 private:
  friend class Condition;

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  LockRank rank_;
};

class GW_THREAD_SAFETY(scoped_lockable) Locked : Pinned {
 public:
  explicit Locked(Mutex& mutex) GW_ACQUIRES(mutex) : mutex_(mutex) { mutex.lock(); }
  ~Locked() GW_RELEASES() { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

/// Waits may end early, so callers loop on their own condition.
class Condition : Pinned {
 public:
  void wait(Mutex& mutex) GW_REQUIRES(mutex);
  /// Returns false once `deadline`, on the monotonic clock, has passed.
  bool wait_until(Mutex& mutex, Nanos deadline) GW_REQUIRES(mutex);
  void notify_one();
  void notify_all();

 private:
  pthread_cond_t condition_ = PTHREAD_COND_INITIALIZER;
};

}  // namespace godwit

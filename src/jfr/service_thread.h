// The recorder's own threads, which last as long as the process, and the times at which they wake.
#pragma once

#include <semaphore.h>

#include <functional>
#include <optional>

#include "base/clock.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

/// The first whole number of intervals since the recorder's start that lies after `time`, or kNever for an interval of
/// 0. All that the writer does regularly keeps to these, so that its tasks share their wakings.
Nanos next_beat(Nanos interval, Nanos time);

class Semaphore : Pinned {
 public:
  Semaphore() { sem_init(&count_, 0, 0); }

  /// Any thread may call it, and it takes no lock.
  void post() { sem_post(&count_); }
  /// One waking answers all who have posted so far.
  void wait_until(Nanos deadline);

 private:
  sem_t count_{};
};

class ServiceThread : Pinned {
 public:
  /// Throws std::system_error if the system refuses.
  void start(const char* name, std::function<void()> body);

  /// Ends a sleep early.
  void wake() { wakeups_.post(); }
  /// For the body.
  void sleep_until(Nanos deadline) { wakeups_.wait_until(deadline); }

 private:
  static void* run(void* self);

  const char* name_ = nullptr;
  std::function<void()> body_;
  Semaphore wakeups_;
};

/// The current vm::Thread may use the heap for the length of the scope, whether or not it could before. A safepoint.
class RunningScope : Pinned {
 public:
  RunningScope();
  ~RunningScope();

 private:
  vm::Thread& thread_;
  const vm::ThreadState earlier_;
  std::optional<vm::HandleScope> handles_;
};

}  // namespace godwit::jfr

// A thread of the recorder's own. It is not a mutator, so pauses neither stop it nor wait for it.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <functional>

#include "base/bits.h"
#include "base/clock.h"

namespace godwit::jfr {

class ServiceThread : Pinned {
 public:
  ServiceThread() { sem_init(&wakeups_, 0, 0); }

  /// Throws std::system_error if the system refuses.
  void start(const char* name, std::function<void()> body);

  /// Asks the body to return, and waits until it has. Does nothing if it never started.
  void stop();

  /// Ends a sleep early. Any thread may call it, and it takes no lock.
  void wake() { sem_post(&wakeups_); }

  /// For the body. Returns false once it has been asked to return.
  bool sleep_until(Nanos deadline);

 private:
  static void* run(void* self);

  const char* name_ = nullptr;
  std::function<void()> body_;
  pthread_t thread_{};
  bool is_started_ = false;
  std::atomic<bool> is_stopping_ = false;
  sem_t wakeups_{};
};

}  // namespace godwit::jfr

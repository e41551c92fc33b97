// Sends a thread a signal each time that it has used a period of CPU time.
#pragma once

#include <csignal>

#include "base/hash_map.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

class CpuTimer : Pinned {
 public:
  ~CpuTimer() { stop(); }

  /// The signal carries `value`. A period of 0 stops the timer, and so does the system's refusal to make one.
  void start(const vm::Thread& thread, int signal, sigval value, Nanos period) {
    stop();
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = signal;
    event.sigev_value = value;
    event._sigev_un._tid = static_cast<pid_t>(thread.os_id);
    clockid_t clock{};
    is_running_ = period != 0 && pthread_getcpuclockid(thread.os_thread, &clock) == 0 &&
                  timer_create(clock, &event, &timer_) == 0;
    if (!is_running_) return;
    // The first comes at random, so that threads which use less than a period have their share of the samples.
    const auto first = static_cast<Nanos>(1 + WordHash{}(monotonic_now()) % period);
    const itimerspec times{to_timespec(period), to_timespec(first)};
    timer_settime(timer_, 0, &times, nullptr);
  }

  bool is_running() const { return is_running_; }

 private:
  void stop() {
    if (std::exchange(is_running_, false)) timer_delete(timer_);
  }

  timer_t timer_{};
  bool is_running_ = false;
};

}  // namespace godwit::jfr

#include "jfr/service_thread.h"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "jfr/events/settings.h"

namespace godwit::jfr {

Nanos next_beat(Nanos interval, Nanos time) {
  static const Nanos origin = monotonic_now();
  return interval == 0 ? kNever : origin + ((time - origin) / interval + 1) * interval;
}

void Semaphore::wait_until(Nanos deadline) {
  const timespec time = to_timespec(deadline);
  TEMP_FAILURE_RETRY(sem_clockwait(&count_, CLOCK_MONOTONIC, &time));
  while (sem_trywait(&count_) == 0) {
  }
}

void ServiceThread::start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  pthread_t thread{};
  if (const int error = pthread_create(&thread, nullptr, run, this); error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
  pthread_detach(thread);
}

void* ServiceThread::run(void* self) {
  auto& thread = *static_cast<ServiceThread*>(self);
  pthread_setname_np(pthread_self(), thread.name_);
  // A write past the limit on file sizes then fails, instead of ending the process.
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  thread.body_();
  return nullptr;
}

RunningScope::RunningScope() : thread_(vm::Thread::current()), earlier_(thread_.state) {
  if (earlier_ != vm::ThreadState::kRunning) thread_.become_running();
  handles_.emplace();
}

RunningScope::~RunningScope() {
  handles_.reset();
  if (earlier_ != vm::ThreadState::kRunning) thread_.become_safe(earlier_);
}

}  // namespace godwit::jfr

#include "jfr/service_thread.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace godwit::jfr {

void ServiceThread::start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  if (const int error = pthread_create(&thread_, nullptr, run, this); error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
  is_started_ = true;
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

void ServiceThread::stop() {
  if (!std::exchange(is_started_, false)) return;
  is_stopping_ = true;
  wake();
  pthread_join(thread_, nullptr);
}

bool ServiceThread::sleep_until(Nanos deadline) {
  if (is_stopping_) return false;
  const timespec time = to_timespec(deadline);
  TEMP_FAILURE_RETRY(sem_clockwait(&wakeups_, CLOCK_MONOTONIC, &time));
  // One waking answers all who have asked so far.
  while (sem_trywait(&wakeups_) == 0) {
  }
  return !is_stopping_;
}

}  // namespace godwit::jfr

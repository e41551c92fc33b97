// A library to preload. It holds threads up at random, as a busy machine does, so that rare orders of events are
// common.
//
// A thread is held up at any instruction, by a timer of its own, and around the calls in which threads meet.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <memory>
#include <new>

namespace {

constexpr long kShortestRunNanos = 20'000;
constexpr long kLongestRunNanos = 2'000'000;
constexpr long kIdleNanos = 10'000'000;

int hold_up_signal() { return SIGRTMIN + 7; }

/// A generator of the library's would be made at its first use, which may be in the signal's handler.
long random_below(long limit) {
  static thread_local std::uint64_t state = 0;
  if (state == 0) state = __builtin_ia32_rdtsc();
  state = state * 6364136223846793005 + 1442695040888963407;
  return static_cast<long>(state >> 33) % limit;
}

/// For 8 microseconds to 16 milliseconds. Each doubling is two thirds as likely as the one before.
void hold_up() {
  const int saved = errno;
  timespec time{.tv_sec = 0, .tv_nsec = 8000};
  while (time.tv_nsec < 16'000'000 && random_below(3) != 0) time.tv_nsec *= 2;
  syscall(SYS_nanosleep, &time, nullptr);
  errno = saved;
}

void hold_up_once_in(long times) {
  if (random_below(times) == 0) hold_up();
}

/// Signals its thread for as long as it exists.
class Alarm {
 public:
  static inline thread_local Alarm* own = nullptr;

  Alarm() {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = hold_up_signal();
    event._sigev_un._tid = gettid();
    if (timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0) return;
    own = this;
    ring_in(kShortestRunNanos);
  }

  ~Alarm() {
    if (own == nullptr) return;
    own = nullptr;
    timer_delete(timer_);
  }

  void ring_in(long nanos) const {
    const itimerspec once{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_nsec = nanos}};
    timer_settime(timer_, 0, &once, nullptr);
  }

 private:
  timer_t timer_{};
};

bool is_system_call(const char* instruction) { return std::memcmp(instruction, "\x0f\x05", 2) == 0; }

void on_alarm(int /*signal*/, siginfo_t* /*info*/, void* context) {
  if (Alarm::own == nullptr) return;
  const char* next = nullptr;
  std::memcpy(static_cast<void*>(&next), &static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP], sizeof next);
  // Two bytes back may be another page.
  const bool is_near_page_edge = (reinterpret_cast<std::uintptr_t>(next) + 1) % 4096 < 3;
  const bool was_waiting = !is_near_page_edge && (is_system_call(next - 2) || is_system_call(next));
  if (!was_waiting) hold_up();
  Alarm::own->ring_in(was_waiting ? kIdleNanos : kShortestRunNanos + random_below(kLongestRunNanos));
}

[[gnu::constructor]] void install_handler() {
  struct sigaction action{};
  action.sa_sigaction = on_alarm;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(hold_up_signal(), &action, nullptr);
}

struct Start {
  void* (*routine)(void*);
  void* argument;
};

void* run_with_alarm(void* erased) {
  const Start start = *std::unique_ptr<Start>(static_cast<Start*>(erased));
  const Alarm alarm;
  hold_up_once_in(2);
  return start.routine(start.argument);
}

template <auto kFunction>
auto real(const char* name) {
  static const auto function = reinterpret_cast<decltype(kFunction)>(dlsym(RTLD_NEXT, name));
  return function;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

[[gnu::visibility("default")]] int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                                  void* (*routine)(void*), void* argument) noexcept {
  auto* start = new (std::nothrow) Start{routine, argument};
  if (start == nullptr) return EAGAIN;
  const int error = real<pthread_create>("pthread_create")(thread, attributes, run_with_alarm, start);
  if (error != 0) delete start;
  hold_up_once_in(2);
  return error;
}

[[gnu::visibility("default")]] int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  hold_up_once_in(1024);
  return real<pthread_mutex_lock>("pthread_mutex_lock")(mutex);
}

[[gnu::visibility("default")]] int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  const int error = real<pthread_mutex_unlock>("pthread_mutex_unlock")(mutex);
  hold_up_once_in(1024);
  return error;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

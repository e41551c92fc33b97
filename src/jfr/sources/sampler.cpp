#include "jfr/sources/sampler.h"

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "jfr/events/commit.h"
#include "jfr/service_thread.h"
#include "jfr/sources/periodic.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

/// The most threads that one tick samples. If more are running, they take turns.
constexpr std::size_t kSlotCount = 64;
/// After this long a thread is taken to have blocked the signal, or ended.
constexpr Nanos kPatience = kNanosPerSecond;

enum class Outcome : std::uint8_t { kPending, kWalked, kLost, kNotInJava };

struct Slot {
  /// Whoever takes the request out, the handler or a sampler that has given up, owns the rest until `outcome` is set.
  std::atomic<const vm::Thread*> request = nullptr;
  std::atomic<Outcome> outcome = Outcome::kPending;
  Nanos time = 0;
  Stack stack;

  // The sampler's alone. A free slot has no thread.
  const vm::Thread* thread = nullptr;
  std::shared_ptr<const vm::ThreadIdentity> identity;
  Nanos deadline = 0;

  bool take_request(const vm::Thread* expected) {
    return request.load(std::memory_order_relaxed) == expected && request.compare_exchange_strong(expected, nullptr);
  }
};

Outcome walk(const vm::Thread& self, const ucontext_t& context, Stack& stack) {
  if (self.is_safe() || self.frames.entry == nullptr) return Outcome::kNotInJava;
  stack.clear();
  if (!vm::walk_interrupted(self, context, [&](const vm::Activation& frame) { return stack.push(frame); })) {
    return Outcome::kLost;
  }
  return stack.frames().empty() ? Outcome::kNotInJava : Outcome::kWalked;
}

class Sampler {
 public:
  void start(Nanos interval) {
    thread_.start("JFR Sampler", [this, interval] { run(interval); });
  }

  void stop() { thread_.stop(); }

  /// In the signal handler.
  void answer(const vm::Thread& self, const ucontext_t& context) {
    for (Slot& slot : slots_) {
      if (!slot.take_request(&self)) continue;
      slot.time = monotonic_now();
      slot.outcome.store(walk(self, context, slot.stack), std::memory_order_release);
      return;
    }
  }

 private:
  void run(Nanos interval) {
    for (Nanos due = monotonic_now() + interval; thread_.sleep_until(due);) {
      const Nanos now = monotonic_now();
      collect(now);
      signal_running_threads(now);
      due = next_due(due, interval, now);
    }
    collect(monotonic_now());
  }

  void collect(Nanos now) {
    for (Slot& slot : slots_) {
      if (slot.thread == nullptr) continue;
      if (now > slot.deadline && slot.take_request(slot.thread)) {
        slot.time = now;
        slot.outcome = Outcome::kLost;
      }
      const Outcome outcome = slot.outcome.load(std::memory_order_acquire);
      if (outcome == Outcome::kPending) continue;
      const auto thread = info_of(slot.identity.get());
      if (outcome == Outcome::kWalked) commit<"jdk.ExecutionSample">(slot.time, thread, slot.stack, "STATE_RUNNABLE");
      if (outcome == Outcome::kLost) commit<"godwit.LostExecutionSample">(slot.time, thread);
      slot.thread = nullptr;
      slot.identity.reset();
    }
  }

  void signal_running_threads(Nanos now) {
    const std::size_t first = std::exchange(first_to_sample_, 0);
    std::size_t count = 0;
    vm::for_each_thread([&](vm::Thread& thread) {
      const std::size_t position = count++;
      if (position < first || first_to_sample_ != 0) return;
      if (thread.is_safe()) return;
      if (!signal(thread, now)) first_to_sample_ = position;
    });
  }

  /// Returns false if no slot is free.
  bool signal(const vm::Thread& thread, Nanos now) {
    const bool has_yet_to_answer = std::ranges::count(slots_, &thread, &Slot::thread) != 0;
    if (has_yet_to_answer) return true;
    Slot* slot = std::ranges::find(slots_, nullptr, &Slot::thread);
    if (slot == slots_.end()) return false;
    slot->identity = thread.identity();
    if (slot->identity == nullptr) return true;
    slot->thread = &thread;
    slot->deadline = now + kPatience;
    slot->outcome = Outcome::kPending;
    slot->request = &thread;
    pthread_kill(thread.os_thread, SIGPROF);
    return true;
  }

  ServiceThread thread_;
  std::array<Slot, kSlotCount> slots_;
  std::size_t first_to_sample_ = 0;
};

/// Never freed, and the handler never removed: a signal may arrive at any time after it was sent.
std::atomic<Sampler*> sampler = nullptr;

void on_signal(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const int saved_errno = errno;
  if (const vm::Thread* self = vm::Thread::current_or_null()) {
    sampler.load()->answer(*self, *static_cast<const ucontext_t*>(context));
  }
  errno = saved_errno;
}

}  // namespace

void start_sampler(Nanos interval) {
  GW_CHECK(sampler.exchange(new Sampler) == nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  sampler.load()->start(interval);
}

void stop_sampler() {
  if (Sampler* running = sampler.load()) running->stop();
}

}  // namespace godwit::jfr

#include "jfr/sources/sampler.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <map>

#include "base/mutex.h"
#include "base/options.h"
#include "jfr/events/commit.h"
#include "jfr/service_thread.h"
#include "jfr/sources/periodic.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

constexpr int kTickSignal = SIGPROF;
constexpr int kCpuSignal = SIGVTALRM;

/// The most threads that one tick samples. If more are running, they take turns.
constexpr std::size_t kTickSlots = 64;
constexpr std::size_t kCpuSlots = 512;
/// After this long a thread is taken to have blocked the signal, or ended.
constexpr Nanos kPatience = kNanosPerSecond;
/// How often new threads get a CPU timer, and the samples of the others are committed.
constexpr Nanos kCpuTick = 10 * kNanosPerMilli;
constexpr Nanos kShortestCpuPeriod = kNanosPerMilli;

enum class Outcome : std::uint8_t { kFree, kPending, kWalked, kLost, kNotInJava };

/// What a signal handler leaves.
struct Sample {
  std::atomic<Outcome> outcome = Outcome::kFree;
  Nanos time = 0;
  Nanos cost = 0;
  std::int64_t os_id = 0;
  std::int64_t virtual_thread_id = 0;
  Nanos cpu_time = 0;  // That it stands for.
  Stack stack;

  void take(const vm::Thread& self, const ucontext_t& context, bool wants_safe_thread) {
    time = monotonic_now();
    os_id = self.os_id;
    virtual_thread_id = self.virtual_thread_id.load(std::memory_order_relaxed);
    if (virtual_thread_id != 0) note_unnamed_thread();
    stack.clear();
    Outcome result = Outcome::kNotInJava;
    if ((wants_safe_thread || !self.is_safe()) && self.frames.entry != nullptr) {
      const bool walked =
          vm::walk_interrupted(self, context, [&](const vm::Activation& frame) { return stack.push(frame); });
      if (!walked || !stack.raw().empty()) result = walked ? Outcome::kWalked : Outcome::kLost;
    }
    cost = monotonic_now() - time;
    outcome.store(result, std::memory_order_release);
  }

  std::optional<ThreadInfo> thread(const vm::ThreadIdentity* carrier) const {
    return virtual_thread_id != 0 ? partial_info_of(virtual_thread_id) : info_of(carrier);
  }
};

struct TickSlot {
  /// Whoever takes the request out, the handler or a sampler that has given up, owns the sample until its outcome is
  /// set.
  std::atomic<const vm::Thread*> request = nullptr;
  // Under the sampler's lock. A free slot has no thread.
  const vm::Thread* thread = nullptr;
  std::shared_ptr<const vm::ThreadIdentity> identity;
  Nanos deadline = 0;
  std::unique_ptr<Sample> sample;  // Made at its first use.

  bool take_request(const vm::Thread* expected) {
    return request.load(std::memory_order_relaxed) == expected && request.compare_exchange_strong(expected, nullptr);
  }
};

/// Sends a thread kCpuSignal each time that it has used a period of CPU time.
class CpuTimer : Pinned {
 public:
  CpuTimer(const vm::Thread& thread, Nanos period) : identity(thread.identity()) {
    sigevent event{};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kCpuSignal;
    event._sigev_un._tid = static_cast<pid_t>(thread.os_id);
    clockid_t clock{};
    exists_ = pthread_getcpuclockid(thread.os_thread, &clock) == 0 && timer_create(clock, &event, &timer_) == 0;
    const itimerspec times{to_timespec(period), to_timespec(period)};
    if (exists_) timer_settime(timer_, 0, &times, nullptr);
  }
  ~CpuTimer() {
    if (exists_) timer_delete(timer_);
  }

  const std::shared_ptr<const vm::ThreadIdentity> identity;
  bool is_alive = true;

 private:
  timer_t timer_{};
  bool exists_;
};

/// One kind of sample's clock. Any thread may set the interval, and 0 stops it.
struct Ticker {
  std::atomic<Nanos> interval = 0;
  Nanos used_interval = 0;
  Nanos due = kNever;

  bool is_due(Nanos now) {
    if (const Nanos wanted = interval; std::exchange(used_interval, wanted) != wanted) {
      // On a multiple of the interval, so that the kinds share their wakings.
      due = wanted == 0 ? kNever : next_due(0, wanted, now);
    }
    if (now < due) return false;
    due = next_due(due, used_interval, now);
    return true;
  }
};

class Sampler {
 public:
  void start() {
    thread_.start("JFR Sampler", [this] { run(); });
  }

  void configure(Nanos java_interval, Nanos native_interval, Nanos cpu_period) {
    if (cpu_period != 0 && cpu_samples_ == nullptr) cpu_samples_ = new Sample[kCpuSlots];
    java_.interval = java_interval;
    native_.interval = native_interval;
    cpu_period_ = cpu_period;
    cpu_.interval = cpu_period == 0 ? 0 : kCpuTick;
    thread_.wake();
  }

  void collect() {
    const Locked locked(lock_);
    collect_ticks();
    collect_cpu_samples();
  }

  SamplerCost cost() const { return {ticks_, ticks_ == 0 ? 0 : read_clock(own_clock_)}; }

  // These two are in a signal handler.

  void answer_tick(const vm::Thread& self, const ucontext_t& context) {
    for (TickSlot& slot : slots_) {
      if (slot.take_request(&self)) return slot.sample->take(self, context, /*wants_safe_thread=*/false);
    }
  }

  void answer_timer(const vm::Thread& self, const ucontext_t& context, int overruns) {
    static thread_local int lost = 0;
    Sample* samples = cpu_samples_;
    const Nanos period = cpu_period_;
    if (period == 0) return;
    Outcome free = Outcome::kFree;
    const std::size_t place = next_cpu_slot_++ % kCpuSlots;
    if (!samples[place].outcome.compare_exchange_strong(free, Outcome::kPending)) {
      lost += 1 + overruns;
      return;
    }
    // The kernel looks at timers only on its own ticks, so one signal may stand for several periods.
    samples[place].cpu_time = period * (1 + overruns);
    lost_before_[place] = std::exchange(lost, 0);
    samples[place].take(self, context, /*wants_safe_thread=*/true);
  }

 private:
  [[noreturn]] void run() {
    vm::attach_current_thread().become_safe(vm::ThreadState::kBlocked);
    ThreadBuffer::current().never_wait();
    pthread_getcpuclockid(pthread_self(), &own_clock_);
    for (;;) {
      const Nanos now = monotonic_now();
      ++ticks_;
      collect();
      if (java_.is_due(now)) signal_running_threads(now);
      if (cpu_.is_due(now) || cpu_period_ != timers_period_) update_timers();
      if (native_.is_due(now)) sample_native_thread();
      thread_.sleep_until(std::min({java_.due, native_.due, cpu_.due}));
    }
  }

  void collect_ticks() GW_REQUIRES(lock_) {
    for (TickSlot& slot : slots_) {
      if (slot.thread == nullptr) continue;
      Sample& sample = *slot.sample;
      if (sample.outcome == Outcome::kPending && monotonic_now() > slot.deadline && slot.take_request(slot.thread)) {
        sample.time = monotonic_now();
        sample.virtual_thread_id = sample.cost = 0;
        sample.outcome = Outcome::kLost;
      }
      const Outcome outcome = sample.outcome.load(std::memory_order_acquire);
      if (outcome == Outcome::kPending) continue;
      const auto thread = sample.thread(slot.identity.get());
      if (outcome == Outcome::kWalked) {
        commit_after<"jdk.ExecutionSample">(sample.cost, sample.time, thread, sample.stack.raw(), "STATE_RUNNABLE");
      }
      if (outcome == Outcome::kLost) commit<"godwit.LostExecutionSample">(sample.time, thread);
      slot.thread = nullptr;
      slot.identity.reset();
    }
  }

  void collect_cpu_samples() GW_REQUIRES(lock_) {
    Sample* samples = cpu_samples_;
    for (std::size_t place = 0; !timers_.empty() && place < kCpuSlots; ++place) {
      Sample& sample = samples[place];
      const Outcome outcome = sample.outcome.load(std::memory_order_acquire);
      if (outcome == Outcome::kFree || outcome == Outcome::kPending) continue;
      if (const auto timer = timers_.find(sample.os_id); timer != timers_.end()) {
        const auto thread = sample.thread(timer->second.identity.get());
        commit_after<"jdk.CPUTimeSample">(sample.cost, sample.time, sample.stack.raw(), thread,
                                          /*failed=*/outcome != Outcome::kWalked, sample.cpu_time, /*biased=*/false);
        if (const int lost = lost_before_[place]; lost != 0)
          commit<"jdk.CPUTimeSamplesLost">(sample.time, lost, thread);
      }
      sample.outcome.store(Outcome::kFree, std::memory_order_release);
    }
  }

  void signal_running_threads(Nanos now) {
    const Locked locked(lock_);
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
    const bool has_yet_to_answer = std::ranges::count(slots_, &thread, &TickSlot::thread) != 0;
    if (has_yet_to_answer) return true;
    TickSlot* slot = std::ranges::find(slots_, nullptr, &TickSlot::thread);
    if (slot == slots_.end()) return false;
    slot->identity = thread.identity();
    if (slot->identity == nullptr) return true;
    if (slot->sample == nullptr) slot->sample = std::make_unique_for_overwrite<Sample>();
    slot->thread = &thread;
    slot->deadline = now + kPatience;
    slot->sample->outcome = Outcome::kPending;
    slot->request = &thread;
    pthread_kill(thread.os_thread, kTickSignal);
    return true;
  }

  void update_timers() {
    const Locked locked(lock_);
    const Nanos period = cpu_period_;
    if (std::exchange(timers_period_, period) != period) timers_.clear();
    if (period == 0) return;
    // One that has ended stays for another tick, in which its last samples are committed.
    std::erase_if(timers_, [](const auto& timer) { return !timer.second.is_alive; });
    for (auto& [id, timer] : timers_) timer.is_alive = false;
    vm::for_each_thread([timers = &timers_, period](vm::Thread& thread) {
      if (thread.identity() != nullptr) timers->try_emplace(thread.os_id, thread, period).first->second.is_alive = true;
    });
  }

  /// They take turns, by the system's ids.
  void sample_native_thread() {
    const auto is_candidate = [](const vm::Thread& thread) {
      return thread.state == vm::ThreadState::kNative && thread.frames.anchor != nullptr;
    };
    const auto turn_of = [&](std::int64_t id) { return static_cast<std::uint64_t>(id - last_native_id_ - 1); };
    std::int64_t chosen = 0;
    vm::for_each_thread([&](vm::Thread& thread) {
      if (is_candidate(thread) && (chosen == 0 || turn_of(thread.os_id) < turn_of(chosen))) chosen = thread.os_id;
    });
    if (chosen == 0) return;
    last_native_id_ = chosen;
    const RunningScope running;
    vm::handshake_some([&](vm::Thread& thread) { return thread.os_id == chosen; },
                       [&](vm::Thread& thread) {
                         // One that answers for itself has returned to Java.
                         if (&thread == &vm::Thread::current() || thread.state == vm::ThreadState::kBlocked) return;
                         Stack stack;
                         stack.capture(thread);
                         const auto identity = thread.current_identity();
                         if (stack.raw().empty() || identity == nullptr) return;
                         commit<"jdk.NativeMethodSample">(monotonic_now(), info_of(identity.get()), stack.raw(),
                                                          "STATE_RUNNABLE");
                       });
  }

  ServiceThread thread_;
  Ticker java_;
  Ticker native_;
  Ticker cpu_;
  std::atomic<std::uint64_t> ticks_ = 0;
  clockid_t own_clock_{};

  Mutex lock_{LockRank::kRecorderData};
  std::array<TickSlot, kTickSlots> slots_;
  std::size_t first_to_sample_ = 0;
  std::int64_t last_native_id_ = 0;

  std::atomic<Nanos> cpu_period_ = 0;
  Nanos timers_period_ = 0;
  std::map<std::int64_t, CpuTimer> timers_ GW_GUARDED_BY(lock_);  // By the system's id.
  std::atomic<Sample*> cpu_samples_ = nullptr;
  std::array<int, kCpuSlots> lost_before_{};
  std::atomic<std::size_t> next_cpu_slot_ = 0;
};

/// Never freed, and the handler never removed: a signal may arrive at any time after it was sent.
std::atomic<Sampler*> sampler = nullptr;

void on_signal(int signal, siginfo_t* info, void* untyped_context) {
  const vm::Thread* self = vm::Thread::current_or_null();
  if (self == nullptr) return;
  const int saved_errno = errno;
  const auto& context = *static_cast<const ucontext_t*>(untyped_context);
  if (signal == kTickSignal) sampler.load()->answer_tick(*self, context);
  if (signal == kCpuSignal && info->si_code == SI_TIMER) sampler.load()->answer_timer(*self, context, info->si_overrun);
  errno = saved_errno;
}

void install_handler(int signal) {
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaddset(&action.sa_mask, kTickSignal);
  sigaddset(&action.sa_mask, kCpuSignal);
  sigaction(signal, &action, nullptr);
}

Nanos interval_of(const EventSettings& samples) { return samples.enabled ? samples.period.interval : 0; }

Nanos cpu_period_of(const EventSettings& samples) {
  constexpr Nanos kDefaultSpacing = kNanosPerSecond / 500;
  if (!samples.enabled || samples.spacing == kNever) return 0;
  return std::max(samples.spacing == 0 ? kDefaultSpacing * options().processors : samples.spacing, kShortestCpuPeriod);
}

}  // namespace

void configure_sampler(const Settings& settings) {
  const Nanos java = interval_of(settings[index_of("jdk.ExecutionSample")]);
  const Nanos native = interval_of(settings[index_of("jdk.NativeMethodSample")]);
  const Nanos cpu = cpu_period_of(settings[index_of("jdk.CPUTimeSample")]);
  if (sampler == nullptr && java == 0 && native == 0 && cpu == 0) return;
  const bool is_first = sampler == nullptr;
  if (is_first) sampler = new Sampler;
  if (java != 0) install_handler(kTickSignal);
  if (cpu != 0) install_handler(kCpuSignal);
  sampler.load()->configure(java, native, cpu);
  if (is_first) sampler.load()->start();
}

void collect_samples() {
  if (Sampler* running = sampler) running->collect();
}

SamplerCost sampler_cost() { return sampler == nullptr ? SamplerCost{} : sampler.load()->cost(); }

}  // namespace godwit::jfr

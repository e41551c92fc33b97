#include "jfr/sampling/sampler.h"

#include <algorithm>
#include <map>

#include "base/mutex.h"
#include "base/options.h"
#include "jfr/events/commit.h"
#include "jfr/sampling/cpu_timer.h"
#include "jfr/sampling/signals.h"
#include "jfr/service_thread.h"
#include "vm/events.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

constexpr Nanos kShortestCpuPeriod = kNanosPerMilli;
/// The most threads that the writer signals at once. If more are running, they take turns.
constexpr std::size_t kMostSignals = 64;
/// Unless it has found a thread in native code within the first of these, the writer looks only at the second interval.
constexpr Nanos kNativePatience = kNanosPerSecond;
constexpr Nanos kRestingInterval = 100 * kNanosPerMilli;

constexpr std::string_view kRunnable = "STATE_RUNNABLE";

/// 0 is off.
struct Periods {
  Nanos execution = 0;
  Nanos cpu_time = 0;
  Nanos native = 0;
};

Nanos kernel_tick() {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return tick.tv_nsec;
}

bool is_on_a_processor(const vm::Thread& thread) {
  clockid_t clock{};
  if (pthread_getcpuclockid(thread.os_thread, &clock) != 0) return false;
  const Nanos before = read_clock(clock);
  return read_clock(clock) != before;
}

class Sampler {
 public:
  void add(const vm::Thread& thread) {
    const std::int64_t id = thread.identity()->java_id;
    const Locked locked(lock_);
    Sampled& sampled = threads_[id];
    sampled.thread = &thread;
    start_execution_timer(id, sampled);
    start_cpu_timer(id, sampled);
  }

  /// The current one.
  void remove(const vm::Thread& thread) {
    const auto identity = thread.identity();
    const Locked locked(lock_);
    threads_.erase(identity->java_id);
    if (has_been_sampled()) ended_.emplace(identity->java_id, identity);
  }

  void configure(const Periods& periods) {
    if (periods.execution != 0) install_handler(kExecutionSignal);
    if (periods.cpu_time != 0) install_handler(kCpuTimeSignal);
    collect();
    const Locked locked(lock_);
    const Periods earlier = std::exchange(periods_, periods);
    if (periods.execution != earlier.execution) {
      timed_period_ = periods.execution >= kernel_tick() ? periods.execution : 0;
      must_signal_ = periods.execution != timed_period_;
    }
    const bool is_multiple = timed_period_ != 0 && periods.native % timed_period_ == 0;
    signals_per_native_sample = is_multiple ? periods.native / timed_period_ : 0;
    for (auto& [id, sampled] : threads_) {
      if (periods.execution != earlier.execution) start_execution_timer(id, sampled);
      if (periods.cpu_time != earlier.cpu_time) start_cpu_timer(id, sampled);
    }
  }

  Nanos run(Nanos now) {
    const vm::Thread* in_native = nullptr;
    {
      const Locked locked(lock_);
      if (must_signal_ && now >= signals_due_) signal_running_threads();
      signals_due_ = next_beat(must_signal_ ? periods_.execution : 0, now);
      if (has_met_native_code()) last_in_native_ = now;
      if (periods_.native != 0 && now >= native_due_) in_native = next_in_native();
      if (in_native != nullptr) last_in_native_ = now;
      const bool rests = periods_.native != 0 && now - last_in_native_ > kNativePatience;
      native_due_ = next_beat(rests ? std::max(periods_.native, kRestingInterval) : periods_.native, now);
    }
    if (in_native != nullptr) sample_in_native(in_native);
    return std::min(signals_due_, native_due_);
  }

  void collect() {
    const Locked locked(lock_);
    // The writer may be waiting for this lock.
    const ThreadBuffer::Impatience impatient;
    drain_samples([this](const Sample& sample) GW_THREAD_SAFETY(no_thread_safety_analysis) { commit_sample(sample); });
    ended_.clear();
  }

 private:
  struct Sampled {
    const vm::Thread* thread = nullptr;
    CpuTimer execution_timer;
    CpuTimer cpu_timer;
  };

  void start_execution_timer(std::int64_t id, Sampled& sampled) GW_REQUIRES(lock_) {
    sampled.execution_timer.start(*sampled.thread, kExecutionSignal, signal_value(id), timed_period_);
    const bool was_refused = timed_period_ != 0 && !sampled.execution_timer.is_running();
    if (was_refused) must_signal_ = true;
  }

  void start_cpu_timer(std::int64_t id, Sampled& sampled) const GW_REQUIRES(lock_) {
    sampled.cpu_timer.start(*sampled.thread, kCpuTimeSignal, signal_value(id), periods_.cpu_time);
  }

  std::shared_ptr<const vm::ThreadIdentity> identity_of(std::int64_t id) const GW_REQUIRES(lock_) {
    if (const auto live = threads_.find(id); live != threads_.end()) return live->second.thread->identity();
    const auto ended = ended_.find(id);
    return ended == ended_.end() ? nullptr : ended->second;
  }

  void commit_sample(const Sample& sample) const GW_REQUIRES(lock_) {
    const auto carrier = identity_of(sample.thread_id);
    if (carrier == nullptr) return;
    const std::optional<ThreadInfo> thread =
        sample.virtual_thread_id != 0 ? partial_info_of(sample.virtual_thread_id) : info_of(carrier.get());
    if (is_excluded(thread->java_id)) return;
    if (sample.kind == Sample::Kind::kCpuTime) {
      commit_after<"jdk.CPUTimeSample">(sample.cost, sample.time, sample.stack.raw(), thread,
                                        /*failed=*/!sample.is_walked, sample.periods * periods_.cpu_time,
                                        /*biased=*/false);
      if (sample.lost_before != 0) commit<"jdk.CPUTimeSamplesLost">(sample.time, sample.lost_before, thread);
      return;
    }
    if (sample.kind == Sample::Kind::kNative) {
      if (sample.is_walked)
        commit_after<"jdk.NativeMethodSample">(sample.cost, sample.time, thread, sample.stack.raw(), kRunnable);
      return;
    }
    if (sample.is_walked) {
      commit_after<"jdk.ExecutionSample">(sample.cost, sample.time, thread, sample.stack.raw(), kRunnable);
    }
    for (int lost = sample.lost_before + (sample.is_walked ? 0 : 1); lost != 0; --lost) {
      commit<"godwit.LostExecutionSample">(sample.time, thread);
    }
  }

  /// Visits each thread once, starting after `last_id`, for as long as `visit` returns true.
  void in_turn(std::int64_t& last_id, FunctionRef<bool(const Sampled&)> visit) GW_REQUIRES(lock_) {
    auto entry = threads_.upper_bound(last_id);
    for (std::size_t left = threads_.size(); left != 0; --left, ++entry) {
      if (entry == threads_.end()) entry = threads_.begin();
      last_id = entry->first;
      if (!visit(entry->second)) return;
    }
  }

  void signal_running_threads() GW_REQUIRES(lock_) {
    std::size_t sent = 0;
    in_turn(last_signalled_id_, [&](const Sampled& sampled) {
      if (sampled.execution_timer.is_running() || sampled.thread->is_safe()) return true;
      pthread_sigqueue(sampled.thread->os_thread, kExecutionSignal, signal_value(last_signalled_id_));
      return ++sent < kMostSignals;
    });
  }

  const vm::Thread* next_in_native() GW_REQUIRES(lock_) {
    const vm::Thread* found = nullptr;
    const bool signals_help = signals_per_native_sample != 0;
    in_turn(last_native_id_, [&](const Sampled& sampled) {
      const vm::Thread* thread = sampled.thread;
      if (thread->state != vm::ThreadState::kNative || thread->frames.anchor == nullptr) return true;
      const bool has_signals = signals_help && sampled.execution_timer.is_running() && thread->virtual_thread_id == 0;
      if (!has_signals || !is_on_a_processor(*thread)) found = thread;
      return found == nullptr;
    });
    return found;
  }

  /// The thread may have ended meanwhile, so it is only compared.
  static void sample_in_native(const vm::Thread* chosen) {
    const RunningScope running;
    vm::handshake_some([&](vm::Thread& thread) { return &thread == chosen; },
                       [](vm::Thread& thread) {
                         // One that answers for itself has returned to Java.
                         if (&thread == &vm::Thread::current() || thread.state == vm::ThreadState::kBlocked) return;
                         Stack stack;
                         stack.capture(thread);
                         const auto identity = thread.current_identity();
                         if (stack.raw().empty() || identity == nullptr || is_excluded(identity->java_id)) return;
                         commit<"jdk.NativeMethodSample">(monotonic_now(), info_of(identity.get()), stack.raw(),
                                                          kRunnable);
                       });
  }

  Mutex lock_{LockRank::kRecorderData};
  // By Java id. A thread that has ended stays until its samples have been committed.
  std::map<std::int64_t, Sampled> threads_ GW_GUARDED_BY(lock_);
  std::map<std::int64_t, std::shared_ptr<const vm::ThreadIdentity>> ended_ GW_GUARDED_BY(lock_);
  Periods periods_ GW_GUARDED_BY(lock_);
  Nanos timed_period_ GW_GUARDED_BY(lock_) = 0;    // That of execution samples, if timers can keep it.
  bool must_signal_ GW_GUARDED_BY(lock_) = false;  // Some thread has no timer for them.

  // The writer's.
  Nanos signals_due_ = kNever;
  Nanos native_due_ = kNever;
  Nanos last_in_native_ = 0;
  std::int64_t last_signalled_id_ = 0;
  std::int64_t last_native_id_ = 0;
};

Sampler sampler;

Nanos interval_of(const EventSettings& samples) { return samples.enabled ? samples.period.interval : 0; }

Nanos cpu_period_of(const EventSettings& samples) {
  constexpr Nanos kDefaultSpacing = kNanosPerSecond / 500;
  if (!samples.enabled || samples.spacing == kNever) return 0;
  return std::max(samples.spacing == 0 ? kDefaultSpacing * options().processors : samples.spacing, kShortestCpuPeriod);
}

}  // namespace

void prepare_sampler() {
  Channel<vm::ThreadStarted>::subscribe([](const vm::ThreadStarted& event) { sampler.add(*event.thread); });
  Channel<vm::ThreadEnding>::subscribe([](const vm::ThreadEnding& event) { sampler.remove(*event.thread); });
}

void configure_sampler(const Settings& settings) {
  sampler.configure({.execution = interval_of(settings[index_of("jdk.ExecutionSample")]),
                     .cpu_time = cpu_period_of(settings[index_of("jdk.CPUTimeSample")]),
                     .native = interval_of(settings[index_of("jdk.NativeMethodSample")])});
}

Nanos run_sampler(Nanos now) { return sampler.run(now); }

void collect_samples() { sampler.collect(); }

}  // namespace godwit::jfr

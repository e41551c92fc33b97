#include "jfr/sampling/signals.h"

#include <cerrno>
#include <utility>

#include "base/options.h"
#include "jfr/events/owner.h"

namespace godwit::jfr {
namespace {

/// The writer is woken each time that so many more slots are in use.
constexpr std::size_t kWakeSlots = 128;
/// With a period of 20 ms, enough for five seconds in which the writer is held up.
constexpr std::size_t kSlotsPerProcessor = 256;

std::atomic<SampleSlots*> slots = nullptr;
std::atomic<std::uint64_t> signal_count = 0;
std::atomic<bool> met_native_code = false;
int installed_signal = 0;

thread_local volatile bool is_sampled = false;
thread_local std::array<int, 3> lost{};  // By Sample::Kind.

/// The sample that a signal asks for, if any.
std::optional<Sample::Kind> kind_for(const vm::Thread& self, int signal) {
  static thread_local std::int64_t native_signals = 0;
  const bool is_in_native = self.state == vm::ThreadState::kNative;
  // A virtual thread's stack may go on in the heap, which a thread in native code must not read.
  const std::int64_t stride = self.virtual_thread_id == 0 ? signals_per_native_sample.load() : 0;
  if (is_in_native && stride == 0) met_native_code = true;
  if (signal == kCpuTimeSignal) return Sample::Kind::kCpuTime;
  if (self.frames.entry == nullptr) return std::nullopt;
  if (!self.is_safe()) return Sample::Kind::kExecution;
  if (!is_in_native || stride == 0 || ++native_signals < stride) return std::nullopt;
  native_signals = 0;
  return Sample::Kind::kNative;
}

void take_sample(const vm::Thread& self, Sample::Kind kind, const siginfo_t& signal, const ucontext_t& context) {
  const bool is_cpu_time = kind == Sample::Kind::kCpuTime;
  const int periods = !is_cpu_time || signal.si_code != SI_TIMER ? 1 : 1 + signal.si_overrun;
  int& own_lost = lost[std::to_underlying(kind)];
  const auto in_use = slots.load()->add([&](Sample& sample) {
    sample.time = monotonic_now();
    const bool walked = self.frames.entry != nullptr && sample.stack.capture_interrupted(self, context);
    if (!is_cpu_time && walked && sample.stack.raw().empty()) return false;
    sample.kind = kind;
    sample.is_walked = !sample.stack.raw().empty();
    sample.lost_before = std::exchange(own_lost, 0);
    sample.periods = periods;
    sample.thread_id = static_cast<std::int64_t>(address_of(signal.si_value.sival_ptr));
    sample.virtual_thread_id = self.virtual_thread_id.load(std::memory_order_relaxed);
    if (sample.virtual_thread_id != 0) note_unnamed_thread();
    is_sampled = true;
    sample.cost = monotonic_now() - sample.time;
    return true;
  });
  if (!in_use) own_lost += periods;
  if (in_use && *in_use % kWakeSlots == kWakeSlots - 1) ThreadBuffer::wake_writer();
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const vm::Thread* self = vm::Thread::current_or_null();
  const bool is_ours = (info->si_code == SI_TIMER || info->si_code == SI_QUEUE) && info->si_value.sival_ptr != nullptr;
  if (self == nullptr || !is_ours) return;
  const int saved_errno = errno;
  signal_count.fetch_add(1, std::memory_order_relaxed);
  if (const auto kind = kind_for(*self, signal))
    take_sample(*self, *kind, *info, *static_cast<const ucontext_t*>(context));
  errno = saved_errno;
}

Nanos time_of_a_delivery() {
  const Nanos start = read_clock(CLOCK_THREAD_CPUTIME_ID);
  pthread_sigqueue(pthread_self(), installed_signal, signal_value(0));
  return read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
}

}  // namespace

void install_handler(int signal) {
  if (slots == nullptr) slots = new SampleSlots(kSlotsPerProcessor * options().processors);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaddset(&action.sa_mask, kExecutionSignal);
  sigaddset(&action.sa_mask, kCpuTimeSignal);
  sigaction(signal, &action, nullptr);
  installed_signal = signal;
}

void drain_samples(FunctionRef<void(const Sample&)> visit) {
  if (SampleSlots* made = slots) made->drain(visit);
}

bool has_been_sampled() { return is_sampled; }

bool has_met_native_code() { return met_native_code.exchange(false); }

SignalCost signal_cost() {
  const std::uint64_t count = signal_count;
  if (count == 0) return {};
  static const Nanos each = std::min({time_of_a_delivery(), time_of_a_delivery(), time_of_a_delivery()});
  return {count, static_cast<Nanos>(count) * each};
}

}  // namespace godwit::jfr

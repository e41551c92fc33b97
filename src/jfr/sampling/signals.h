// The sampler's two signals, and what their handler does.
#pragma once

#include <atomic>
#include <csignal>

#include "jfr/sampling/sample_slots.h"

namespace godwit::jfr {

inline constexpr int kExecutionSignal = SIGPROF;
inline constexpr int kCpuTimeSignal = SIGVTALRM;

/// A signal carries the Java id of its platform thread, which a handler cannot read for itself.
inline sigval signal_value(std::int64_t thread_id) { return {.sival_ptr = pointer_to<void>(thread_id)}; }

/// For good: a signal may arrive at any time after it was sent.
void install_handler(int signal);

/// As SampleSlots::drain.
void drain_samples(FunctionRef<void(const Sample&)> visit);

/// Whether the current thread has ever left a sample.
bool has_been_sampled();

/// Of the execution signals that find a platform thread in native code, one in so many takes a sample of that. 0 for
/// none.
inline std::atomic<std::int64_t> signals_per_native_sample = 0;

/// Whether a signal has found a thread in native code since the last call, and left it for the writer to sample.
bool has_met_native_code();

/// What the signals have cost besides the stack walks, which the samples carry.
struct SignalCost {
  std::uint64_t count;
  Nanos time;
};
/// For the writer thread, which sends itself a few to see how long the kernel takes to deliver one.
SignalCost signal_cost();

}  // namespace godwit::jfr

// Takes the three kinds of sample: where each thread that runs Java is at a fixed interval, where each thread is once
// it has used so much CPU time, and where one of those in native code is.
//
// For the first two a thread gets a signal, from the sampler or from a timer of its own. It walks its own stack in the
// handler, from the very instruction that it was at, so samples do not gather at safepoints. The handler only stores
// into a slot, so whatever locks the thread holds do not matter. The sampler never waits for a thread, which may have
// no processor: it commits the filled slots at its next tick.
//
// A thread in native code is not disturbed, since a signal would cut its system call short. The sampler walks its
// stack.
#pragma once

#include "jfr/events/settings.h"

namespace godwit::jfr {

/// The sampler's thread starts when the settings first want a sample.
void configure_sampler(const Settings& settings);

/// Commits the samples that have been taken so far. For any thread that holds no lock.
void collect_samples();

struct SamplerCost {
  std::uint64_t ticks;
  Nanos time;
};
SamplerCost sampler_cost();

}  // namespace godwit::jfr

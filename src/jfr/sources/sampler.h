// Takes jdk.ExecutionSample: where each thread that runs Java is, at a fixed interval.
//
// At each tick the sampler gives every running thread a slot and sends it SIGPROF. The thread walks its own stack in
// the handler, from the very instruction that it was at, so samples do not gather at safepoints. The sampler never
// waits for a thread, which may have no processor: it commits the filled slots at its next tick. The handler only
// stores into its slot, so whatever locks the thread holds do not matter.
#pragma once

#include "base/clock.h"

namespace godwit::jfr {

/// Throws std::system_error if its thread cannot start.
void start_sampler(Nanos interval);

/// Returns once the samples that were taken are committed. Does nothing if the sampler is not running.
void stop_sampler();

}  // namespace godwit::jfr

// Takes the three kinds of sample: of a thread that runs Java, of one that uses CPU time anywhere, and of one in native
// code.
//
// For the first two a thread gets a signal from a timer of its own CPU time. The kernel looks at those timers on the
// ticks that it takes anyway, so no thread is woken for a sample, and one that waits costs nothing. The thread walks
// its own stack in the handler (sample_slots.h), from the very instruction that it was at, so samples do not gather at
// safepoints. Only for a period shorter than the kernel's tick does the writer send the signals.
//
// The same signals sample a thread that works in native code. One that waits there gets none, which would cut its
// system call short: the writer walks its stack.
#pragma once

#include "jfr/events/settings.h"

namespace godwit::jfr {

/// Before the first thread has started.
void prepare_sampler();

// These two are for the writer thread.

void configure_sampler(const Settings& settings);
/// Takes the samples that are due by the clock, and returns when the next will be. A safepoint.
Nanos run_sampler(Nanos now);

/// Commits the samples that threads have taken so far. For any thread that holds no lock.
void collect_samples();

}  // namespace godwit::jfr

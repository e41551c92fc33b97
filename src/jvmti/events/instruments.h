// The events that come from running code: each is a kind of probe (vm/probes/probe.h).
//
// A capability plants dormant probes, and enabling an event arms them. So the compiler goes on compiling and inlining,
// with the calls of agents in place.
#pragma once

#include "jvmti/env.h"
#include "vm/hooks.h"

namespace godwit::jvmti {

/// Once the VM runs, this translates all methods again if it adds an instrument. A safepoint.
void add_instruments_for(Capabilities capabilities);

/// Returns whether probes must be rearmed for it.
bool arm_probes_for(Events everywhere, Events in_threads) GW_REQUIRES(settings_lock);

/// A safepoint, once the VM runs.
void rearm_probes();

void report_exception(const vm::ExceptionUnwinding& unwinding);

}  // namespace godwit::jvmti

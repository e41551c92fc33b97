// The events about single methods: godwit.MethodCounter, jdk.MethodTiming and jdk.MethodTrace.
//
// A method that a filter matches is translated again with probes at its entry and at each way out, an exception's
// included. The entry probe leaves the time in the frame, so it moves with a virtual thread.
#pragma once

namespace godwit::jfr {

/// At start-up.
void start_method_events();

// Periodic.
void commit_method_counters();
void commit_method_timings();

}  // namespace godwit::jfr

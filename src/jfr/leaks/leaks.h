// The old-object sampler, which finds memory leaks.
//
//   leaks.cpp      samples allocations that miss their thread's buffer, and holds them weakly
//   sample_queue   keeps a bounded number of them, spread evenly over all that was allocated
//   saved_stack    lets their stacks outlive unloaded classes
//   chains         asks the collector for their paths to roots (gc/paths), and names what is on them
//   report         commits jdk.OldObjectSample
//
// Nothing is written until a recording is dumped or stopped, or the heap is exhausted.
#pragma once

namespace godwit::jfr {

/// Before any recording starts, and before the writer listens to vm::FreeingMetadata: a stack that is committed until
/// the sampler has heard of that must still be drained.
void prepare_leak_sampler();

}  // namespace godwit::jfr

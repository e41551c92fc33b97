// VMObjectAlloc and SampledObjectAlloc.
//
// An object is only noted when it is made, since the VM may have yet to fill in fields that it relies on. Agents are
// told when the instruction or the native method that made it is over.
#pragma once

#include <atomic>

#include "vm/events.h"
#include "vm/objects/allocation_hooks.h"

namespace godwit::jvmti {

/// The mean, in bytes. Only an allocation that misses its thread's buffer can be a sample.
inline std::atomic<int> sampling_interval = 512 * kKiB;

void note_vm_allocation(const vm::AllocatedInVm& allocation);
void consider_sample(const vm::AllocatedSlowly& allocation);
void report_allocations(const vm::AllocationsComplete& complete);

/// The current thread is ending.
void forget_allocations();

}  // namespace godwit::jvmti

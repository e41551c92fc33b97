// The periodic events about the VM: how it was started, and what it holds now.
#pragma once

#include <cstdint>

namespace godwit::jfr {

/// At start-up, for the totals that must have been kept by the time a recording begins.
void start_statistics();

void commit_vm_information();
void commit_system_properties();
void commit_gc_configuration();
void commit_heap_configuration();

void commit_class_counts();
void commit_loader_statistics();
void commit_thread_counts();
void commit_thread_allocations();
/// Stops the program while it counts.
void commit_object_counts();

}  // namespace godwit::jfr

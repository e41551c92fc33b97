// The periodic events about the machine, and about what the process takes of it.
#pragma once

#include <cstdint>

namespace godwit::jfr {

void commit_environment();
void commit_os_information();
void commit_cpu_information();
void commit_virtualization();
void commit_physical_memory();
void commit_container_configuration();

/// Each covers the time since its last, or since the next function was called.
void commit_cpu_load();
void commit_thread_cpu_loads();
void reset_cpu_loads();

// In bytes.
std::int64_t host_memory();
std::int64_t host_swap();

}  // namespace godwit::jfr

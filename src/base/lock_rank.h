// The order of the VM's locks. A thread may take a lock only while all that it holds come earlier in this list.
#pragma once

#include <cstdint>

namespace godwit {

enum class LockRank : std::uint8_t {
  kRecorder,       // The recorder's control state and file.
  kThreadList,     // The set of threads, and the right to pause or handshake them.
  kClassTable,     // A loader's classes, and class initialisation states.
  kMonitorTable,   // One stripe of the queues of Java monitors.
  kStringTable,    // Interned strings.
  kDependencies,   // Which methods are overridden, and the compiled code that assumed otherwise.
  kCollector,      // The collector's driver state.
  kRegions,        // The heap's region allocator.
  kLeaf,           // Nothing is taken under one of these.
};

}  // namespace godwit

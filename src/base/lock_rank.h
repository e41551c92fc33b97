// The order of the VM's locks. A thread may take a lock only while all that it holds come earlier in this list.
#pragma once

#include <cstdint>

namespace godwit {

enum class LockRank : std::uint8_t {
  kRecorder,      // The recorder's control state and file.
  kSafepoint,     // The right to pause or handshake threads, or to add or remove one.
  kRecorderData,  // What the recorder has taken from threads and not yet written. Never held while it waits for the
                  // disk.
  kThreadList,    // The set of threads.
  kClassTable,    // A loader's classes, and class initialisation states.
  kMonitorTable,  // One stripe of the queues of Java monitors.
  kStringTable,   // Interned strings.
  kCallSites,     // The choice of the first thread to link a dynamic call site.
  kTiering,       // The compiler's queue, and its record of each method.
  kDependencies,  // Which methods are overridden, and the compiled code that assumed otherwise.
  kAgents,        // What agents have set, or one of their tables of tags.
  kCounters,      // Which counters belong to which method.
  kCollector,     // The collector's driver state.
  kLeaf,          // Nothing is taken under one of these, except by a barrier.
  kRegions,       // The region allocator and the mark queue. Last, since a barrier may run under any lock.
};

}  // namespace godwit

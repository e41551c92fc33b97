// More of what the VM publishes about threads and monitors, under the rules of vm/events.h.
#pragma once

#include "base/clock.h"
#include "base/event.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// The current thread is about to start this platform thread.
struct ThreadStarting {
  Object* java_thread;
};

/// Thread.start is about to throw OutOfMemoryError. A listener has the freedom of hooks.h.
struct ThreadsExhausted {
  std::string_view message;
};

/// Follows ThreadStarted in a thread that Java did not start.
struct ThreadAttached {
  Thread* thread;
};

/// Object.wait has the monitor again.
struct MonitorWaited {
  Object* object;
  const ThreadIdentity* notifier;  // Null unless it was notified.
  std::int64_t timeout_millis;
  bool timed_out;
  Nanos start;
  Nanos end;
};

/// The current thread is the first in the queues of a monitor, which takes no native memory without them. Those queues
/// are locked.
struct MonitorQueuesMade {
  Object* object;
  bool for_wait;
};

}  // namespace godwit::vm

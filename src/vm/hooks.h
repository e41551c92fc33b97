// Events whose listeners may do whatever Java code could: block, call Java, or outlast a collection (see base/event.h).
//
// Each is delivered in the thread that it happened to, in the running state, inside a HandleScope, with no lock of the
// VM's held. A listener throws JavaException only where the event says that it may.
#pragma once

#include "base/arena.h"
#include "base/event.h"
#include "vm/classes/class.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

/// The file of a class that is not hidden is about to be parsed. A listener may point both spans elsewhere in the
/// arena.
struct ClassBytesRead {
  std::string_view name;  // Empty if only the file has it.
  Loader* loader;
  Handle protection_domain;
  Arena& arena;
  Bytes& bytes;
  Bytes& retransformable_bytes;  // See Class.
};

struct ClassLinked {
  Class* type;
};

/// The newest frame is about to look for a handler. An exception that crosses C++, or a handler that the translator
/// added, does so again from there.
struct ExceptionUnwinding {
  Handle exception;
};

// A listener of these three, or of ContendedMonitorEntered, may leave an exception in `Thread::jni_exception`. Then
// `monitorenter` throws it without the monitor, and `wait` with it. A wait that has not begun does not take place.

/// The thread is about to queue for a monitor.
struct MonitorContended {
  Handle object;
};

/// The thread is about to wait on a monitor that it holds.
struct MonitorWaitBeginning {
  Handle object;
  std::int64_t timeout_millis;
};

/// The thread has woken from a wait. Unless it is a virtual thread that unmounted, it has yet to enter again.
struct MonitorWaitWoken {
  Handle object;
  bool timed_out;
};

/// SIGQUIT has come.
struct DumpRequested {};

/// The start or the end of the work in one of the collector's pauses. Unlike the above, it is delivered in the
/// collector's thread, while all others are stopped.
struct CollectorPausing {
  bool begins;
};

}  // namespace godwit::vm

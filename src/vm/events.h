// What the VM publishes (see base/event.h). Times are on the monotonic clock.
//
// Unless an event says otherwise it is delivered in the thread that it happened to, in the running state, with no lock
// held. A listener may walk that thread's stack. It must not reach a safepoint.
#pragma once

#include <cstdint>
#include <memory>

#include "base/clock.h"
#include "base/event.h"
#include "vm/classes/class.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// The thread has its identity, and has not yet run its `run` method.
struct ThreadStarted {
  Thread* thread;
};

/// The thread has run its last Java code and still has its identity.
struct ThreadEnding {
  Thread* thread;
};

/// The thread has entered a monitor for which it had to queue.
struct ContendedMonitorEntered {
  const Class* monitor_class;
  Address monitor_id;  // The same for one object throughout.
  std::shared_ptr<const ThreadIdentity> previous_owner;
  Nanos start;
  Nanos end;
};

/// Delivered in the thread that compiled, which may be one of the VM's own.
struct MethodCompiled {
  const Method* method;
  std::uint32_t id;
  bool is_osr;
  bool succeeded;
  std::size_t code_size;
  std::size_t inlined_bytecode_size;
  Nanos start;
  Nanos end;
};

/// A compiled frame is about to be replaced by interpreted ones, other than to run a handler.
struct Deoptimized {
  std::uint32_t code_id;
  const Method* method;  // The innermost one that is inlined there.
  Bci bci;
  std::string_view reason;
  bool retires_code;
};

/// The class library has booted, and the program is yet to be loaded.
struct VmStarted {};

/// The process is about to end, by System.exit, Runtime.halt or DestroyJavaVM, and shutdown hooks have run. Delivered
/// once, in a safe thread, while daemon threads may still be running. A listener may block.
struct VmExiting {};

}  // namespace godwit::vm

// What the VM publishes (see base/event.h). Times are on the monotonic clock.
//
// Unless an event says otherwise it is delivered in the thread that it happened to, in the running state, with no lock
// held. A listener may walk that thread's stack. It must not reach a safepoint.
#pragma once

#include <cstdint>
#include <memory>

#include "base/arena.h"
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

// In these four, the thread's `virtual_thread_id` and `current_identity()` are those of the virtual thread.

/// A virtual thread has been mounted for the first time, and has not yet run its task.
struct VirtualThreadStarted {
  Thread* carrier;
};

/// A virtual thread has run its task, and will unmount for the last time.
struct VirtualThreadEnding {
  Thread* carrier;
};

/// A virtual thread has just become the current one. The stack is still the carrier's.
struct VirtualThreadMounted {
  Thread* carrier;
};

/// The stack is the carrier's again. This is the last chance to ask the carrier for the virtual thread's name.
struct VirtualThreadUnmounting {
  Thread* carrier;
};

/// The current thread, which is virtual, could not unmount and has blocked its carrier.
struct VirtualThreadPinned {
  std::string_view operation;  // Such as "LockSupport.park".
  std::string_view reason;
  Nanos start;
  Nanos end;
};

/// The thread has entered a monitor for which it had to queue. A listener has the freedom of hooks.h, as do those of
/// ClassDefined and of the start and end of a thread.
struct ContendedMonitorEntered {
  Handle object;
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

/// Unsafe.park has waited. `start` is 0 if nobody was listening then.
struct ThreadParked {
  bool is_absolute;
  std::int64_t time;
  Nanos start;
  Nanos end;
};

/// An allocation missed the thread's buffer, as one in every so many bytes does.
struct AllocatedSlowly {
  Object* object;
  std::size_t size;
};

/// System.gc() is about to return.
struct CollectedOnRequest {
  Nanos start;
  Nanos end;
};

/// A pause or a handshake is over. Delivered in the thread that asked for it, which may be safe or none of Java's.
struct ThreadsStopped {
  std::uint64_t pause_number;  // 0 for a handshake.
  std::size_t thread_count;
  std::size_t running_count;  // How many of them had to be waited for.
  Nanos start;
  Nanos all_stopped;  // This and the next are of a pause.
  Nanos work_done;
  Nanos end;
};

/// A class is about to be built. A listener may put a changed copy of the file in its place, made in the arena.
struct ClassParsed {
  const ClassFile*& file;
  const Loader* loader;
  const Class* super;
  Arena& arena;
};

/// `start` is 0 if nobody was listening then.
struct ClassDefined {
  Class* type;
  Nanos start;
  Nanos end;
};

/// The superclass is initialised, and this class's initialiser runs next. A listener may run Java, and throw.
struct ClassInitializing {
  Class* type;
};

/// System.exit or Runtime.halt was called, or the last user thread has ended. Shutdown hooks have yet to run, and a
/// listener may run Java.
struct ExitRequested {
  std::string_view reason;
};

/// The class library has booted, and the program is yet to be loaded.
struct VmStarted {};

/// The process is about to end, by System.exit, Runtime.halt or DestroyJavaVM, and shutdown hooks have run. Delivered
/// once, in a safe thread, while daemon threads may still be running. A listener may block.
struct VmExiting {};

}  // namespace godwit::vm

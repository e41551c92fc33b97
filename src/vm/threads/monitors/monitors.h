// Java monitors.
//
// A monitor is two bits in its object's header. kLockedBit says that some thread holds it, and that thread is the one
// with the object on its lock stack: no owner is recorded anywhere else, so ownership moves with a lock stack.
// kContendedBit says that the owner must wake a queued thread when it leaves. Queues and wait sets live in a side
// table, found by identity hash, only for as long as they are not empty.
//
// Leaving wakes one thread and clears both bits. That thread competes with newcomers, and sets kContendedBit again if
// it loses or if others are queued behind it. Until then owners come and go on the fast paths.
//
// A virtual thread that has to queue or wait unmounts if it can, and takes its part of the lock stack with it. When it
// is resumed it competes for the monitor before any frame is thawed. Leaving wakes one such thread as well as one that
// sleeps: the first may need the very carrier that the second blocks.
//
// Generated code has the fast paths, and calls the functions here for the rest:
//
//    enter: if the lock stack is full, go slow;
//           if top[-1] is the object, tagged or not, push it tagged kRecursive;
//           else if kLockedBit is clear and a CAS sets it, push the object;  else go slow
//    exit:  if top[-1] is the object tagged kRecursive, pop;
//           else if it is the object, kContendedBit is clear and a CAS clears kLockedBit, pop;  else go slow
#pragma once

#include <cstdint>

#include "vm/objects/handle.h"

namespace godwit::vm {

struct Waiter;

/// A safepoint. The object is not null.
void monitor_enter(Handle object);
/// The same for generated code, whose frames may be frozen.
void monitor_enter_or_unmount(Handle object);

/// Returns false if the thread does not hold it. No safepoint.
[[nodiscard]] bool monitor_exit(Object* object);

bool holds_monitor(Object* object);

/// These are the bodies of Object's methods. A timeout of 0 is none.
void monitor_wait(Handle object, std::int64_t timeout_millis);
void monitor_notify(Object* object, bool all);

// For a virtual thread that unmounted in one of the above, and is being resumed.

/// Returns false if it has to unmount again. No safepoint.
bool try_to_acquire_for(Waiter& waiter);
/// Completes the operation once the lock stack is back, and frees the waiter. Leaves any exception in `Thread::thrown`.
void finish_blocking(Waiter& waiter);

class MonitorScope : Pinned {
 public:
  explicit MonitorScope(Handle object) : object_(object) { monitor_enter(object); }
  ~MonitorScope() { static_cast<void>(monitor_exit(object_.get())); }

 private:
  Handle object_;
};

}  // namespace godwit::vm

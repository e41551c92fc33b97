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

/// A safepoint. The object is not null.
void monitor_enter(Handle object);

/// Returns false if the thread does not hold it. No safepoint.
[[nodiscard]] bool monitor_exit(Object* object);

bool holds_monitor(Object* object);

/// These throw as Object's methods do. A timeout of 0 is none.
void monitor_wait(Handle object, std::int64_t timeout_millis);
void monitor_notify(Object* object, bool all);

class MonitorScope : Pinned {
 public:
  explicit MonitorScope(Handle object) : object_(object) { monitor_enter(object); }
  ~MonitorScope() { static_cast<void>(monitor_exit(object_.get())); }

 private:
  Handle object_;
};

}  // namespace godwit::vm

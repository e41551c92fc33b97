// A visit to every reachable object, for tools that may stop the program for as long as that takes.
#pragma once

#include <vector>

#include "base/function_ref.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

class Thread;

// These are for a running thread, inside `pause_all`.

/// Visits each object once. `visit` reaches no safepoint.
void for_each_reachable_object(FunctionRef<void(Object*)> visit);

/// The object to which that walk follows a slot of `holder`, or a root. It follows no phantom or final reference.
Object* reference_in(Object* holder, gc::Slot& slot);

/// Every thread, caught up with the collector so that its references can be read.
std::vector<Thread*> paused_threads();

}  // namespace godwit::vm

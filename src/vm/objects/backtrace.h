// The stack that a Throwable remembers.
#pragma once

#include <vector>

#include "vm/classes/member.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

struct TraceEntry {
  Method* method;
  Bci bci;
};

/// Records the current thread's stack in `backtrace` and `depth`, as Throwable.fillInStackTrace does. A safepoint.
void fill_in_stack_trace(Handle throwable);

/// The entries in the value of a Throwable's `backtrace` field, innermost first.
std::vector<TraceEntry> entries_of(Object* backtrace);

/// Where a NullPointerException that the VM itself raised happened. The method is null if that frame was hidden.
TraceEntry origin_of(Object* backtrace);

}  // namespace godwit::vm

// Stack traces as the class library shows them.
#pragma once

#include <span>

#include "vm/objects/backtrace.h"

namespace godwit::classlib {

/// A StackTraceElement[], as `StackTraceElement.of` expects it from the VM. A safepoint.
vm::Object* make_stack_trace_elements(std::span<const vm::TraceEntry> entries);

/// The same after `StackTraceElement.of`, and so ready for a program. A safepoint.
vm::Handle finished_stack_trace(std::span<const vm::TraceEntry> entries);

/// Fills in a StackTraceElement. A safepoint.
void describe_frame(vm::Handle element, vm::TraceEntry entry);

}  // namespace godwit::classlib

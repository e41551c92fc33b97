// The stack that a Throwable remembers.
#pragma once

#include <string>
#include <vector>

#include "vm/classes/member.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

class FrameWalker;
class Thread;

struct TraceEntry {
  Method* method;
  Bci bci;
};

/// What printStackTrace would print, made without running Java. No safepoint.
std::string describe_throwable(Object* throwable);

/// Records the current thread's stack in `backtrace` and `depth`, as Throwable.fillInStackTrace does. A safepoint.
void fill_in_stack_trace(Handle throwable);

/// Gives a Throwable room for a short trace, so that it can be filled in when the heap is full. A safepoint.
void reserve_stack_trace(Handle throwable);
/// No safepoint.
void fill_in_reserved_stack_trace(Object* throwable);

/// The frames that traces show, innermost first.
std::vector<TraceEntry> trace_of(const FrameWalker& frames);
/// Those of a platform thread, without any virtual thread that it carries. It is the current one, or is stopped.
std::vector<TraceEntry> trace_of(const Thread& thread);

/// As a trace prints it: "java.lang.String.length(String.java:1)". Touches no heap object.
std::string describe(const TraceEntry& entry);

/// The entries in the value of a Throwable's `backtrace` field, innermost first.
std::vector<TraceEntry> entries_of(Object* backtrace);

/// Where a NullPointerException that the VM itself raised happened. The method is null if that frame was hidden.
TraceEntry origin_of(Object* backtrace);

}  // namespace godwit::vm

// Why a method may not start: the stack is used up, or an earlier access to memory has faulted.
//
// The last few pages above a thread's `stack_limit` are for methods marked @ReservedStackAccess and those they call, so
// that an overflow does not leave a lock of java.util.concurrent half taken.
//
// Unsafe can touch a mapped file that somebody has truncated, and get SIGBUS. Generated code cannot throw from just any
// instruction, so the access is skipped, and the thread's next call throws InternalError. Both checks ride on the poll
// at the entry of a method, and cost nothing until they fail.
#pragma once

#include <ucontext.h>

#include "base/function_ref.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

/// For the newest frame, which has just been made: what it must throw, or null. A safepoint unless it is null.
Object* error_on_entry();

/// Runs `access`, which reaches no safepoint and owns nothing. Throws InternalError if it gets SIGBUS.
void guard_memory_access(FunctionRef<void()> access);

/// In the handler of SIGBUS, which must not block that signal. Returns whether the thread can go on from `context`.
bool recover_from_memory_fault(ucontext_t& context);

}  // namespace godwit::vm

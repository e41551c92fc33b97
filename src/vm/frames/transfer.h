// The ways in which control leaves the newest frame other than by a return.
//
// Each function fills in the current thread's Transfer, which the stub that called C++ then carries out. The Transfer
// holds plain references, so no safepoint may follow.
#pragma once

#include "vm/code/compiled/compiled_code.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

/// Goes to the nearest handler, or to the nearest call from C++. Handlers run in the interpreter: a compiled frame that
/// has one is deoptimised, and its code stays in use. Loading a handler's class is a safepoint.
void unwind(Handle exception);

/// Replaces the newest frame, which is compiled, by one interpreted frame for each method that is inlined there.
/// `result` is what the call at the frame's safepoint returned.
void deoptimize(Word result);

/// Replaces the newest frame, which is interpreted and at the Loop for which `code` was compiled.
void replace_on_stack(const CompiledCode& code);

/// For a stub that stands in for a method and has made no frame: calls `method` with the same arguments.
void pass_call_to(Method& method);

}  // namespace godwit::vm

// When compiled code is freed, and how it lets go of classes.
//
// Code holds everything that it has inlined, tested or folded, so it needs no check on entry. But a major cycle marks
// from code last, and so learns which code is all that keeps something alive. That code is *abandoned*: it is retired,
// its frames will leave it, and its roots count no longer. The next major cycle frees what it held.
//
// Retired code, abandoned or not, is freed by the first major cycle that finds no frame in it. The collector cannot see
// frozen frames, so those refer to the code's *keeper*, an array that nothing else keeps alive.
// A full cache also retires the older half of its code.
#pragma once

#include <vector>

#include "gc/runtime.h"

namespace godwit::vm {

class CompiledCode;
class Frame;
class Thread;

/// What a frozen copy of the frame must refer to, so that its code and classes stay; or null. A safepoint.
gc::Object* keeper_of(const Frame& frame);

// For the collector: see gc::Runtime.

void visit_stack_classes(const Thread& thread, gc::SlotVisitor visit);
void visit_code_roots(FunctionRef<bool(gc::Slot&)> is_marked, gc::SlotVisitor visit);

struct SweptCode {
  /// To be deleted once every thread has passed a safepoint.
  std::vector<CompiledCode*> unused;
  /// Whether some code has been abandoned.
  bool released_roots = false;
};

SweptCode sweep_code(gc::Pauser pause);

}  // namespace godwit::vm

// Events for those who follow allocation. See vm/hooks.h.
#pragma once

#include "vm/hooks.h"

namespace godwit::vm {

/// C++ has made an object, which is still blank. A listener reaches no safepoint.
struct AllocatedInVm {
  Object* object;
};

/// A native method has returned, or an instruction that had to allocate in C++ has its object.
struct AllocationsComplete {
  bool by_bytecode;
  bool& has_reached_safepoint;  // For the listener to set.
};

}  // namespace godwit::vm

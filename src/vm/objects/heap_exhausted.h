// An event of the VM (see base/event.h).
#pragma once

#include <string_view>

#include "base/event.h"

namespace godwit::vm {

/// The current thread is about to throw OutOfMemoryError. A listener may reach a safepoint, and must not allocate.
struct HeapExhausted {
  std::string_view message;
};

}  // namespace godwit::vm

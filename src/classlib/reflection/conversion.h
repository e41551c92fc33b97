// The conversions that reflection makes between primitive types (JLS 5.1.2).
#pragma once

#include "vm/objects/boxing.h"

namespace godwit::classlib {

/// Throws IllegalArgumentException unless the value is of the primitive type `to`, or widens to it.
Word widen(vm::Unboxed from, vm::Type to);

/// The same for a wrapper, which may be null.
Word unbox_and_widen(vm::Object* wrapper, vm::Type to);

}  // namespace godwit::classlib

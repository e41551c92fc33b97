// Methods of the class library whose bodies are a few operations of register code.
//
// The interpreter runs such a body like any other and the compiler inlines it like any other, so an intrinsic is one
// row of a table and, at most, one template.
#pragma once

#include "vm/code/body.h"

namespace godwit::vm {

/// Null if the method is no intrinsic. No safepoint.
Body* make_intrinsic_body(Method& method);

}  // namespace godwit::vm

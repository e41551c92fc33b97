// Verification by type checking (JVMS 4.10.1).
//
// One pass over the code, in order. The class file declares a frame wherever paths meet. Each path that leads there
// must bring types that can be assigned to the declared ones, and the pass goes on from the declared frame.
#pragma once

#include "vm/verifier/method_code.h"

namespace godwit::vm::verifier {

void check_types(MethodCode& method);

}  // namespace godwit::vm::verifier

// Verification by type inference (JVMS 4.10.2), for class files that have no stack maps.
//
// A frame is kept wherever paths meet. Each path that arrives is merged into it, which can only make it more general,
// and if it changes then the code after it is run again. Code that no path reaches is not looked at.
//
// A subroutine's code is run on the merge of all its callers' frames. That would lose each caller's own local
// variables, so a frame also records which ones the subroutine has written: `ret` takes those from the subroutine, and
// the others from the frame at the `jsr`.
#pragma once

#include "vm/verifier/method_code.h"

namespace godwit::vm::verifier {

void infer_types(MethodCode& method);

}  // namespace godwit::vm::verifier

// Verification of bytecode (JVMS 4.9 and 4.10).
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// Throws VerifyError, or what loading a class throws. A safepoint.
void verify(Class& type);

}  // namespace godwit::vm

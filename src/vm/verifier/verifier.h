// Verification of bytecode (JVMS 4.9 and 4.10). The translator trusts whatever passes.
//
// Each method takes two steps. The first decodes it and checks all that needs no types: operands, constant pool tags
// and the targets of jumps (method_code.h). The second runs it on types in place of values, one instruction's effect at
// a time (effects.h), and needs to know the types wherever paths meet. There are two ways to learn those:
//
//    type checking    reads them from the StackMapTable, in one pass                   version 50 and later
//    type inference   merges them until nothing changes, and follows `jsr` and `ret`   before 50, and if 50 fails
//
// Types are compared by name as far as possible, because loading a class runs the program's loaders (type_system.h).
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// Throws VerifyError, ClassFormatError for a malformed table, or what loading a class throws. A safepoint.
void verify(Class& type);
/// The same for another version of the class, which has the same members.
void verify(Class& type, const ClassFile& file);

}  // namespace godwit::vm

// Steps 3 and 4 of JVMS 5.3.5: a new class's superclass and interfaces, and whether it may have them.
#pragma once

#include "vm/classes/building/builder.h"

namespace godwit::vm {

/// Fills in `super` and `interfaces`. May reach a safepoint and throw JavaException.
void load_supertypes(ClassPlan& plan);

}  // namespace godwit::vm

// Compiled code may assume that a method has no override, and that it keeps its body. This keeps both true.
#pragma once

#include <span>

#include "vm/classes/member.h"

namespace godwit::vm {

class CompiledCode;

/// Called with the methods that a new class replaces in its vtable, before the class is published and with no lock
/// held. When it returns, no code that assumed otherwise will run again. A safepoint.
void note_overridden(std::span<Method* const> methods);

/// Makes each body its method's own, all in one pause. Every later call runs the new body, even from code that had
/// inlined the old one, and frames that are already running finish in the old one. No method has a native body. A
/// safepoint.
void replace_bodies(std::span<Body* const> bodies);
void replace_bodies_in_pause(std::span<Body* const> bodies);

/// Makes the code reachable, unless one of the methods has been overridden meanwhile, or a body in it replaced.
bool install(CompiledCode& code, std::span<Method* const> assumed_final);

/// Drops the assumptions of code that will not run again.
void forget_abandoned_code();

}  // namespace godwit::vm

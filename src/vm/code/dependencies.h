// Compiled code may assume that a method has no override. This keeps that true.
#pragma once

#include <span>

#include "vm/classes/member.h"

namespace godwit::vm {

class CompiledCode;

/// Called with the methods that a new class replaces in its vtable, before the class is published and with no lock
/// held. When it returns, no code that assumed otherwise will run again. A safepoint.
void note_overridden(std::span<Method* const> methods);

/// Makes the code reachable, unless one of the methods has been overridden meanwhile.
bool install(CompiledCode& code, std::span<Method* const> assumed_final);

}  // namespace godwit::vm

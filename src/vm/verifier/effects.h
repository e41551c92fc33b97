// What each instruction requires of a frame, and what it does to it (JVMS 4.10.1.9).
#pragma once

#include "vm/verifier/method_code.h"
#include "vm/verifier/type_frame.h"

namespace godwit::vm::verifier {

/// Turns the frame before the instruction into the one after it, or rejects the method. Where control goes from there
/// is the caller's business.
void apply_effect(const MethodCode& method, const Instruction& instruction, TypeFrame& frame);

}  // namespace godwit::vm::verifier

// Calls from C++ into Java.
#pragma once

#include <span>

#include "vm/classes/member.h"

namespace godwit::vm {

/// Runs exactly this method, whose class the caller has initialised if it is static. Arguments and result are as in
/// value.h; references among them are plain, and no safepoint comes before the method has them. Throws JavaException.
Word call_java(Method& method, std::span<const Word> arguments);

/// The same, but for an instance method it checks the receiver for null and selects the target by it.
Word call_virtual(Method& method, std::span<const Word> arguments);

}  // namespace godwit::vm

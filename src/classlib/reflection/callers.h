// Who called a method, for the parts of the class library whose answer depends on it.
#pragma once

#include "vm/classes/class.h"

namespace godwit::classlib {

/// The body of Reflection.getCallerClass: a mirror, or null if native code made the call.
vm::Object* caller_class();

}  // namespace godwit::classlib

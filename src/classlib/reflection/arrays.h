// The natives of java.lang.reflect.Array that are builtins too. They throw as that class says.
#pragma once

#include "vm/objects/handle.h"

namespace godwit::classlib {

std::int32_t reflected_length(vm::Object* array);
vm::Object* new_reflected_array(vm::Object* component_mirror, std::int32_t length);

}  // namespace godwit::classlib

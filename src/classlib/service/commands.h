// The diagnostic commands about threads, the heap and the VM itself.
#pragma once

#include <string>

#include "vm/objects/handle.h"

namespace godwit::classlib {

void register_commands();

/// The bytes of a byte[], in which the class library gives its answers to commands.
std::string text_in(vm::Object* bytes);

}  // namespace godwit::classlib

// What java.lang.Class asks the VM about a class.
#pragma once

#include "vm/classes/class.h"

namespace godwit::classlib {

/// Null for an interface, though its `super` is Object. No safepoint.
inline vm::Object* superclass_mirror(const vm::Class& type) {
  return type.super == nullptr || type.is_interface() ? nullptr : type.super->mirror();
}

/// The flags in the class file, which for a nested class are not its modifiers.
std::int32_t access_flags_of(const vm::Class& type);

/// What Class.getName returns: interned, and remembered in the mirror. A safepoint.
vm::Object* name_string_of(const vm::Class& type);

}  // namespace godwit::classlib

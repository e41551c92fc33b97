// The objects of java.lang.reflect that stand for fields and methods. Each finds its member by its `clazz` and its
// `slot`, which is the member's position among those that the class declares.
#pragma once

#include <vector>

#include "vm/classes/class.h"

namespace godwit::classlib {

/// Of a Method or a Constructor. No safepoint.
vm::Method& method_of(vm::Object* executable);
/// No safepoint.
vm::Field& field_of(vm::Object* field);

// These load the classes in the member's descriptor, so they may reach a safepoint and throw JavaException.

/// A Constructor for a constructor, and else a Method.
vm::Object* make_executable(vm::Method& method);
vm::Object* make_field(vm::Field& field);
/// Without the receiver.
std::vector<vm::Class*> parameter_types_of(const vm::Method& method);

}  // namespace godwit::classlib

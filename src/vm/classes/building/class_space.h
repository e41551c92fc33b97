// The memory below 2 GiB that holds Class structures.
//
// A freed place is only ever taken whole by another class, so an address that was once a class's always has the layout
// of one. Profiles rely on that.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// With a copy of the vtable behind it. Throws OutOfMemoryError.
Class& allocate_class(std::span<Method* const> vtable, bool is_mortal);

void free_class_space(Class& type);

}  // namespace godwit::vm

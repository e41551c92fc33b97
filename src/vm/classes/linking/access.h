// Access control (JVMS 5.4.4). `can_access` for two classes and `nest_host_of` are declared in resolution.h.
#pragma once

#include "vm/classes/loader.h"

namespace godwit::vm {

/// No safepoint.
bool can_access(const Package& from, const Class& type);

/// Throws IllegalAccessError.
void check_access(Class& from, Class& type);

/// `named` is the class that the reference names, and `holder` the one that declares the member. A safepoint.
bool can_access_member(Class& from, const Class& named, Class& holder, Flags<Access> access);

}  // namespace godwit::vm

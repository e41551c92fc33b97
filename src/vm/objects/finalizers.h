// An object becomes finalizable when Object's constructor has run for it (JLS 12.6.1), and not when it is allocated: a
// class that checks its arguments before `super()` relies on that to keep a subclass from reviving a rejected object.
//
// Few classes have a finalizer, so Object's constructor does not look. Instead those constructors that call it on
// behalf of such a class are linked to a stand-in, which does.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// While a class is being initialised, and so before it has instances. A safepoint.
void prepare_for_finalizable(Class& type);

/// What to call for `target` from a method of `caller`, or through a method handle if that is null. No safepoint.
Method& with_finalizer_check(Method& target, const Class* caller);

/// If its class has a finalizer. A safepoint.
void register_finalizer(Handle object);

}  // namespace godwit::vm

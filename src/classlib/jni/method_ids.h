// The ids by which native code names methods.
//
// A method that can never be unloaded goes by its address. A profiler keeps the id of any other for longer than the
// method may live, and must then be told that it is invalid. So that id names a place in a table, and counts the
// methods that have had the place before:
//
//    | generation (32) | place (31) | 1 |
#pragma once

#include <jni.h>

#include "vm/classes/class.h"

namespace godwit::classlib {

// None of these reaches a safepoint.

jmethodID id_in_table(const vm::Method& method);
vm::Method& method_in_table(jmethodID id);
inline bool is_in_table(jmethodID id) { return (address_of(id) & 1U) != 0; }

/// The same each time.
inline jmethodID id_of(const vm::Method& method) {
  return method.holder->is_mortal() ? id_in_table(method) : pointer_to<_jmethodID>(address_of(&method));
}

/// For JNI, whose caller must keep the class alive.
inline vm::Method& method_of(jmethodID id) {
  return is_in_table(id) ? method_in_table(id) : *pointer_to<vm::Method>(address_of(id));
}

/// Null if its class has died, and else that is held until the current HandleScope ends.
vm::Method* hold_method(jmethodID id);

}  // namespace godwit::classlib

// Primitive values in their wrapper objects.
#pragma once

#include "vm/classfile/type.h"
#include "vm/objects/value.h"

namespace godwit::vm {

/// Always a new object; null for kVoid, and the reference itself for kRef. A safepoint.
Object* box(Type type, Word value);

struct Unboxed {
  Type type;  // kVoid if the object is null or no wrapper.
  Word value;
};

Unboxed unbox(Object* object);

/// Reads and writes a value of any type at an address in an object or in a static field, with the barriers.
Word load_value(Type type, Address address);
void store_value(Type type, Address address, Word value);

}  // namespace godwit::vm

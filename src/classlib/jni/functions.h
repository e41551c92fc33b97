// The table of JNI functions. Each family is a file of table/, and is one template where JNI has a function per
// type.
#pragma once

#include "classlib/jni/entry.h"
#include "classlib/jni/method_ids.h"
#include "vm/objects/value.h"

/// Calls `visit` with the name that a type has in JNI's functions, and with its C type.
#define GW_FOR_EACH_JNI_PRIMITIVE(visit) \
  visit(Boolean, jboolean);              \
  visit(Byte, jbyte);                    \
  visit(Char, jchar);                    \
  visit(Short, jshort);                  \
  visit(Int, jint);                      \
  visit(Long, jlong);                    \
  visit(Float, jfloat);                  \
  visit(Double, jdouble)

namespace godwit::classlib {

using FunctionTable = JNINativeInterface_;

/// One for all threads. An agent may replace its entries.
FunctionTable& function_table();

void add_array_functions(FunctionTable& table);
void add_call_functions(FunctionTable& table);
void add_class_functions(FunctionTable& table);
void add_exception_functions(FunctionTable& table);
void add_field_functions(FunctionTable& table);
void add_object_functions(FunctionTable& table);
void add_reference_functions(FunctionTable& table);
void add_string_functions(FunctionTable& table);

/// What a body passed to `enter_vm` returns, for a function that returns T.
template <typename T>
using VmValue = std::conditional_t<std::is_same_v<T, jobject>, vm::Object*, T>;

/// `enter_vm` for a function that returns only whether it threw.
template <typename Body>
jint enter_vm_for_status(Body body) {
  const bool completed = enter_vm([&] {
    body();
    return true;
  });
  return completed ? JNI_OK : JNI_ERR;
}

inline jfieldID id_of(const vm::Field& field) { return pointer_to<_jfieldID>(address_of(&field)); }
inline vm::Field& field_of(jfieldID id) { return *reinterpret_cast<vm::Field*>(id); }

/// Java's form of a value that C has left in the low bits of a word, under bits that may be anything.
inline Word from_native(vm::Type type, Word bits) {
  switch (type) {
    case vm::Type::kVoid: return 0;
    case vm::Type::kBoolean: return vm::to_word(static_cast<jboolean>(bits) != 0);
    case vm::Type::kByte: return vm::to_word(static_cast<jbyte>(bits));
    case vm::Type::kChar: return static_cast<jchar>(bits);
    case vm::Type::kShort: return vm::to_word(static_cast<jshort>(bits));
    case vm::Type::kInt:
    case vm::Type::kFloat: return static_cast<std::uint32_t>(bits);
    case vm::Type::kRef: return address_of(object_of(pointer_to<_jobject>(bits)));
    default: return bits;
  }
}

/// Memory for a copy that the caller must `free`. Says so in `is_copy` unless that is null. Throws OutOfMemoryError.
void* allocate_for_native(std::size_t size, jboolean* is_copy);

}  // namespace godwit::classlib

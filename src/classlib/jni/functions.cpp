#include "classlib/jni/functions.h"

#include <algorithm>
#include <cstdlib>

#include "classlib/jni/invocation.h"

namespace godwit::classlib {
namespace {

FunctionTable make_function_table() {
  FunctionTable table{};
  table.GetVersion = [](JNIEnv*) { return JNI_VERSION_24; };
  table.GetJavaVM = [](JNIEnv*, JavaVM** result) {
    *result = java_vm();
    return JNI_OK;
  };
  add_array_functions(table);
  add_call_functions(table);
  add_class_functions(table);
  add_exception_functions(table);
  add_field_functions(table);
  add_object_functions(table);
  add_reference_functions(table);
  add_string_functions(table);
  return table;
}

}  // namespace

FunctionTable& function_table() {
  static FunctionTable table = make_function_table();
  return table;
}

void* allocate_for_native(std::size_t size, jboolean* is_copy) {
  void* copy = std::malloc(std::max<std::size_t>(size, 1));  // Null would mean failure, even for no bytes.
  if (copy == nullptr) vm::throw_new(vm::errors::kOutOfMemory, "C heap space");
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  return copy;
}

}  // namespace godwit::classlib

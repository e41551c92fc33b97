#include "classlib/reflection/builtins.h"

#include "classlib/reflection/arrays.h"
#include "classlib/reflection/callers.h"
#include "classlib/reflection/classes.h"
#include "vm/code/builtins.h"
#include "vm/code/routines.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/exceptions.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::Object;

bool is_instance(Object* mirror, Object* object) { return vm::is_instance(object, Class::from_mirror(mirror)); }

bool is_assignable_from(Object* mirror, Object* other) {
  return Class::from_mirror(vm::require_non_null(other)).is_subtype_of(Class::from_mirror(mirror));
}

Object* superclass(Object* mirror) { return superclass_mirror(Class::from_mirror(mirror)); }

bool is_hidden(Object* mirror) { return Class::from_mirror(mirror).is_hidden; }

std::int32_t access_flags(Object* mirror) { return access_flags_of(Class::from_mirror(vm::require_non_null(mirror))); }

Object* fill_in_stack_trace(vm::Handle throwable) {
  vm::fill_in_stack_trace(throwable);
  return throwable.get();
}

}  // namespace

void register_reflection_builtins() {
  using vm::kBuiltin;
  using vm::register_builtin;
  register_builtin("java/lang/Class", "isInstance", "", kBuiltin<is_instance>);
  vm::register_routine("java/lang/Class", "isInstance", "", vm::kRoutine<is_instance>);
  register_builtin("java/lang/Class", "isAssignableFrom", "", kBuiltin<is_assignable_from>);
  register_builtin("java/lang/Class", "getSuperclass", "", kBuiltin<superclass>);
  register_builtin("java/lang/Class", "isHidden", "", kBuiltin<is_hidden>);
  register_builtin("java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;",
                   kBuiltin<fill_in_stack_trace>);
  register_builtin("java/lang/reflect/Array", "getLength", "", kBuiltin<reflected_length>);
  register_builtin("java/lang/reflect/Array", "newArray", "", kBuiltin<new_reflected_array>);
  register_builtin("jdk/internal/reflect/Reflection", "getCallerClass", "", kBuiltin<caller_class>);
  register_builtin("jdk/internal/reflect/Reflection", "getClassAccessFlags", "", kBuiltin<access_flags>);
}

}  // namespace godwit::classlib

// Method.invoke and Constructor.newInstance, where the class library cannot use a method handle: early in the boot, and
// for methods with too many parameters.
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/conversion.h"
#include "classlib/reflection/members.h"
#include "vm/classes/initialization.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::errors::kIllegalArgument;

constinit vm::KnownMethod target_exception{"java/lang/reflect/InvocationTargetException", "<init>",
                                           "(Ljava/lang/Throwable;)V"};

Word checked_argument(vm::Object* argument, const vm::Class& type) {
  if (type.is_primitive()) return unbox_and_widen(argument, type.type);
  if (argument != nullptr && !vm::is_instance(argument, type))
    vm::throw_new(kIllegalArgument, "argument type mismatch");
  return address_of(argument);
}

/// The receiver is null for a static method, and `boxed` may be null for no arguments.
Word invoke(vm::Method& method, Handle receiver, Handle boxed) {
  const std::vector<vm::Class*> types = parameter_types_of(method);
  const std::size_t count = boxed ? boxed.array()->length : 0;
  if (count != types.size()) {
    vm::throw_new(kIllegalArgument, format("wrong number of arguments: {} expected: {}", count, types.size()));
  }
  std::vector<Word> arguments;
  if (receiver) arguments.push_back(vm::to_word(receiver));
  for (std::size_t i = 0; i < count; ++i) {
    arguments.push_back(checked_argument(boxed.array()->elements<gc::Slot>()[i].load(), *types[i]));
  }
  try {
    return vm::call_virtual(method, arguments);
  } catch (const vm::JavaException&) {
    vm::throw_object(target_exception.construct(vm::take_thrown()).get());
  }
}

}  // namespace

GW_EXPORT jobject JVM_InvokeMethod(JNIEnv*, jobject reflected, jobject object, jobjectArray arguments) {
  return enter_vm([&] {
    vm::Method& method = method_of(object_of(reflected));
    vm::initialize(*method.holder);
    const Handle receiver(method.is(vm::Access::kStatic) ? nullptr : vm::require_non_null(object_of(object)));
    if (receiver && !vm::is_instance(receiver.get(), *method.holder)) {
      vm::throw_new(kIllegalArgument, "object is not an instance of declaring class");
    }
    return vm::box(method.info->result, invoke(method, receiver, handle_of(arguments)));
  });
}

GW_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv*, jobject reflected, jobjectArray arguments) {
  return enter_vm([&] {
    vm::Method& constructor = method_of(object_of(reflected));
    vm::prepare_to_instantiate(*constructor.holder, /*reflective=*/true);
    const Handle object(vm::allocate_instance(*constructor.holder));
    invoke(constructor, object, handle_of(arguments));
    return object.get();
  });
}

}  // namespace godwit::classlib

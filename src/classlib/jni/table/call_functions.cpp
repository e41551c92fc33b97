// JNI's calls into Java: four kinds of call, ten types of result and three ways to pass arguments.
#include <cstdarg>

#include "classlib/jni/environment.h"
#include "classlib/jni/functions.h"
#include "vm/classes/initialization.h"
#include "vm/frames/call.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Type;

enum class CallKind : std::uint8_t { kVirtual, kNonvirtual, kStatic, kNew };

/// Gives the bits of the next argument, which has this type.
using ArgumentReader = FunctionRef<Word(Type)>;

/// Null for a static call. `target` is the receiver, or else a class.
vm::Object* prepare_receiver(CallKind kind, jobject target, vm::Method& method) {
  if (kind == CallKind::kStatic) {
    if (!method.holder->is_initialized()) vm::initialize(*method.holder);
    return nullptr;
  }
  if (kind != CallKind::kNew) return vm::require_non_null(object_of(target));
  vm::Class& type = class_of(static_cast<jclass>(target));
  vm::prepare_to_instantiate(type, /*reflective=*/true);
  return vm::allocate_instance(type);
}

Word call(CallKind kind, jobject target, vm::Method& method, ArgumentReader next_argument) {
  const vm::Handle receiver(prepare_receiver(kind, target, method));
  const std::span<const Type> types = method.info->arguments;
  vm::ArgumentBuffer buffer;
  std::size_t count = 0;
  if (receiver) buffer[count++] = vm::to_word(receiver);
  for (; count < types.size(); ++count) buffer[count] = from_native(types[count], next_argument(types[count]));

  const std::span<const Word> arguments(buffer.data(), count);
  const Environment::MethodFrame unused(Environment::current());  // For the native methods below to share.
  const Word result =
      kind == CallKind::kVirtual ? vm::call_virtual(method, arguments) : vm::call_java(method, arguments);
  return kind == CallKind::kNew ? vm::to_word(receiver) : result;
}

/// C passes a variadic argument as at least an int or a double.
Word next_variadic(Type type, va_list arguments) {
  switch (type) {
    case Type::kLong: return vm::to_word(va_arg(arguments, jlong));
    case Type::kFloat: return vm::to_word(static_cast<float>(va_arg(arguments, double)));
    case Type::kDouble: return vm::to_word(va_arg(arguments, double));
    case Type::kRef: return vm::to_word(va_arg(arguments, jobject));
    default: return vm::to_word(va_arg(arguments, jint));
  }
}

/// The three functions for one kind of call and one type of result. A nonvirtual call names a class after its
/// receiver, which is `Unused` because the method's id says it all.
template <CallKind kKind, typename Result, typename Target, typename... Unused>
struct CallFunctions {
  static Result with_array(JNIEnv*, Target target, Unused..., jmethodID method, const jvalue* arguments) {
    return enter(target, method, [&](Type) { return std::bit_cast<Word>(*arguments++); });
  }

  static Result with_list(JNIEnv*, Target target, Unused..., jmethodID method, va_list arguments) {
    return enter(target, method, [&](Type type) { return next_variadic(type, arguments); });
  }

  static Result variadic(JNIEnv* env, Target target, Unused... unused, jmethodID method, ...) {
    va_list arguments;
    va_start(arguments, method);
    if constexpr (std::is_void_v<Result>) {
      with_list(env, target, unused..., method, arguments);
      va_end(arguments);
    } else {
      const Result result = with_list(env, target, unused..., method, arguments);
      va_end(arguments);
      return result;
    }
  }

  static Result enter(jobject target, jmethodID method, ArgumentReader reader) {
    return enter_vm([&] { return vm::from_word<VmValue<Result>>(call(kKind, target, method_of(method), reader)); });
  }
};

}  // namespace

#define GW_ADD_CALL(name, ...)                           \
  table.name = CallFunctions<__VA_ARGS__>::variadic;     \
  table.name##V = CallFunctions<__VA_ARGS__>::with_list; \
  table.name##A = CallFunctions<__VA_ARGS__>::with_array

#define GW_ADD_CALLS(Name, Result)                                                           \
  GW_ADD_CALL(Call##Name##Method, CallKind::kVirtual, Result, jobject);                      \
  GW_ADD_CALL(CallNonvirtual##Name##Method, CallKind::kNonvirtual, Result, jobject, jclass); \
  GW_ADD_CALL(CallStatic##Name##Method, CallKind::kStatic, Result, jclass)

void add_call_functions(FunctionTable& table) {
  GW_FOR_EACH_JNI_PRIMITIVE(GW_ADD_CALLS);
  GW_ADD_CALLS(Object, jobject);
  GW_ADD_CALLS(Void, void);
  GW_ADD_CALL(NewObject, CallKind::kNew, jobject, jclass);
}

}  // namespace godwit::classlib

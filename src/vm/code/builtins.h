// Methods of the class library whose bodies are C++ functions of the VM.
//
// A builtin runs in the VM's state, as generated code does, so calling one costs a few nanoseconds and no transition.
// It may replace a method that has bytecode as well as a native one.
#pragma once

#include <utility>

#include "vm/classes/member.h"
#include "vm/objects/value.h"

namespace godwit::vm {

/// Before any Java code runs. The names are literals, and an empty descriptor matches every overload.
void register_builtin(std::string_view class_name, std::string_view name, std::string_view descriptor, NativeBody body);

/// Before any Java code runs: what gives every other native method its body.
void register_jni_callers(NativeBody (*choose)(const Method&));

/// Null if the method has none.
NativeBody find_builtin(const Method& method);
NativeBody jni_caller(const Method& method);

/// From now on JNI methods get this body in place of their callers, which it is to run.
void wrap_jni_callers(NativeBody wrapper);
NativeBody jni_body(const Method& method);

template <auto kFunction, typename Signature = decltype(kFunction)>
struct BuiltinAdapter;

template <auto kFunction, typename Result, typename... Args>
struct BuiltinAdapter<kFunction, Result (*)(Args...)> {
  static Word run(Method& /*method*/, const Word* arguments) { return call(arguments); }
  static Word call(const Word* arguments) { return unpack(arguments, std::index_sequence_for<Args...>{}); }

  template <std::size_t... kIndex>
  static Word unpack([[maybe_unused]] const Word* arguments, std::index_sequence<kIndex...> /*indexes*/) {
    if constexpr (std::is_void_v<Result>) {
      kFunction(from_word<Args>(arguments[kIndex])...);
      return 0;
    } else {
      return to_word(kFunction(from_word<Args>(arguments[kIndex])...));
    }
  }
};

/// Makes a body from a typed function. It takes the receiver first, if there is one, and may leave out trailing
/// parameters. A reference is an `Object*` or a Handle. Handles made during the call are released after it.
template <auto kFunction>
inline constexpr NativeBody kBuiltin = &BuiltinAdapter<kFunction>::run;

}  // namespace godwit::vm

// The body of every native method that is no builtin.
#include <algorithm>
#include <optional>

#include "classlib/jni/builtins.h"
#include "classlib/jni/environment.h"
#include "classlib/jni/functions.h"
#include "classlib/jni/libraries.h"
#include "classlib/jni/x64/c_call.h"
#include "vm/code/builtins.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::classlib {
namespace {

using vm::Access;

/// No safepoint may come before every reference is in the frame.
Word to_native(vm::Thread& thread, vm::Type type, Word value) {
  return type == vm::Type::kRef ? address_of(Environment::push_local(thread, pointer_to<vm::Object>(value))) : value;
}

template <typename Call>
[[gnu::always_inline]] inline Word run_native_code(vm::Thread& thread, const vm::Method& method,
                                                   vm::Handle outer_exception, Call call) {
  thread.become_safe(vm::ThreadState::kNative);
  const Word result = call();
  thread.become_running();

  if (thread.jni_exception != nullptr || outer_exception) [[unlikely]] {
    if (vm::Object* thrown = std::exchange(thread.jni_exception, outer_exception.get())) vm::throw_object(thrown);
  }
  const vm::Type type = method.info->result;
  return type == vm::Type::kInt ? static_cast<std::uint32_t>(result) : from_native(type, result);
}

[[gnu::noinline]] Word call_any(vm::Method& method, const Word* arguments) {
  vm::Thread& thread = vm::Thread::current();
  Environment& env = Environment::of(thread);
  const bool is_static = method.is(Access::kStatic);

  // These lie below the frame, where the native code cannot delete them, and go when the body returns. An exception is
  // pending only if outer native code has called Java without clearing it.
  vm::Handle lock;
  if (method.is(Access::kSynchronized)) {
    lock = vm::Handle(is_static ? method.holder->mirror() : pointer_to<vm::Object>(arguments[0]));
  }
  vm::Handle outer_exception;
  if (thread.jni_exception != nullptr) outer_exception = vm::Handle(std::exchange(thread.jni_exception, nullptr));

  const Environment::MethodFrame frame(env, thread);
  CCall::Places places;
  CCall call(places);
  call.add(address_of<JNIEnv>(&env), false);
  if (is_static) call.add(address_of(Environment::holder_of(method)), false);
  for (const vm::Type type : method.info->arguments) call.add(to_native(thread, type, *arguments++), is_floating(type));

  void* function = method.jni_function.load(std::memory_order_acquire);
  if (function == nullptr) function = bind_native_method(method);
  std::optional<vm::MonitorScope> monitor;
  if (lock) monitor.emplace(lock);
  return run_native_code(thread, method, outer_exception,
                         [&] { return call.call(function, is_floating(method.info->result)); });
}

/// For a method that is not synchronized, and whose values all travel in general registers.
template <bool kIsStatic, bool kHasReferences, std::size_t... kIndex>
Word call_usual(vm::Method& method, const Word* arguments) {
  vm::Thread& thread = vm::Thread::current();
  void* function = method.jni_function.load(std::memory_order_acquire);
  Environment* env = Environment::of_or_null(thread);
  if (function == nullptr || thread.jni_exception != nullptr || env == nullptr || !env->has_unused_frame())
      [[unlikely]] {
    return call_any(method, arguments);
  }
  const Environment::SharedFrame frame(*env);
  [[maybe_unused]] const vm::Type* types = method.info->arguments.data();
  constexpr std::size_t kFirst = kIsStatic ? 0 : 1;
  jobject self = kIsStatic ? Environment::holder_of(method)
                           : Environment::push_local(thread, pointer_to<vm::Object>(arguments[0]));
  [[maybe_unused]] const std::array<Word, sizeof...(kIndex)> values{
      to_native(thread, kHasReferences ? types[kFirst + kIndex] : vm::Type::kLong, arguments[kFirst + kIndex])...};
  using Function = Word(JNIEnv*, jobject, decltype(Word{kIndex})...);
  return run_native_code(thread, method, {},
                         [&] { return reinterpret_cast<Function*>(function)(env, self, values[kIndex]...); });
}

/// By the number of parameters.
template <bool... kKind>
constexpr std::array kByArity{call_usual<kKind...>, call_usual<kKind..., 0>, call_usual<kKind..., 0, 1>,
                              call_usual<kKind..., 0, 1, 2>, call_usual<kKind..., 0, 1, 2, 3>};

template <bool kIsStatic>
const auto& usual_callers(bool has_references) {
  return has_references ? kByArity<kIsStatic, true> : kByArity<kIsStatic, false>;
}

vm::NativeBody choose_caller(const vm::Method& method) {
  const bool is_static = method.is(Access::kStatic);
  const std::span<const vm::Type> parameters = method.info->arguments.subspan(is_static ? 0 : 1);
  const bool has_references = std::ranges::contains(parameters, vm::Type::kRef);
  const auto& callers = is_static ? usual_callers<true>(has_references) : usual_callers<false>(has_references);
  const bool has_floats = is_floating(method.info->result) || std::ranges::any_of(parameters, vm::is_floating);
  if (has_floats || method.is(Access::kSynchronized) || parameters.size() >= callers.size()) return call_any;
  return callers[parameters.size()];
}

}  // namespace

void register_jni_builtins() { vm::register_jni_callers(choose_caller); }

}  // namespace godwit::classlib

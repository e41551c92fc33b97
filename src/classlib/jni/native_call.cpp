// The body of every native method that is no builtin.
#include <optional>

#include "classlib/jni/builtins.h"
#include "classlib/jni/environment.h"
#include "classlib/jni/functions.h"
#include "classlib/jni/libraries.h"
#include "classlib/jni/x64/c_call.h"
#include "vm/code/builtins.h"
#include "vm/threads/monitors.h"

namespace godwit::classlib {
namespace {

using vm::Access;

Word call_native(vm::Method& method, const Word* arguments) {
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

  // No safepoint may come before every reference is in the frame.
  const Environment::MethodFrame frame(env);
  CCall::Places places;
  CCall call(places);
  call.add(address_of<JNIEnv>(&env), false);
  if (is_static) call.add(address_of(env.push_local(method.holder->mirror())), false);
  for (const vm::Type type : method.info->arguments) {
    const Word value = *arguments++;
    call.add(type == vm::Type::kRef ? address_of(env.push_local(pointer_to<vm::Object>(value))) : value,
             is_floating(type));
  }

  void* function = method.jni_function.load(std::memory_order_acquire);
  if (function == nullptr) function = bind_native_method(method);
  std::optional<vm::MonitorScope> monitor;
  if (lock) monitor.emplace(lock);

  thread.become_safe(vm::ThreadState::kNative);
  const Word result = call.call(function, is_floating(method.info->result));
  thread.become_running();

  if (vm::Object* thrown = std::exchange(thread.jni_exception, outer_exception.get())) vm::throw_object(thrown);
  return from_native(method.info->result, result);
}

}  // namespace

void register_jni_builtins() { vm::register_jni_caller(call_native); }

}  // namespace godwit::classlib

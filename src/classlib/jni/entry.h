// The way into the VM from C: for JNI functions and for the JVM_* functions that the JDK's libraries import.
#pragma once

#include <jni.h>

#include <type_traits>

#include "vm/classes/class.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

/// Exports a function from libjvm.so.
#define GW_EXPORT extern "C" __attribute__((visibility("default")))

namespace godwit::classlib {

/// The current thread's.
JNIEnv* current_env();

/// The object behind a local, global or weak reference. These three need the running state.
vm::Object* object_of(jobject reference);
vm::Handle handle_of(jobject reference);
/// Throws NullPointerException for null.
vm::Class& class_of(jclass reference);

/// In the current native frame; null for null.
jobject new_local_reference(vm::Object* object);

/// A local reference that converts to jstring, jclass or whichever type the function returns.
struct LocalReference {
  jobject reference = nullptr;

  template <typename T>
    requires std::is_base_of_v<_jobject, T>
  operator T*() const {
    return static_cast<T*>(reference);
  }  // NOLINT(google-explicit-constructor)
};

/// The current thread, which came from native code, runs for the length of the scope.
class RunningScope : Pinned {
 public:
  RunningScope() : thread_(vm::Thread::current()) { thread_.become_running(); }
  ~RunningScope() { thread_.become_safe(vm::ThreadState::kNative); }

 private:
  vm::Thread& thread_;
};

/// Runs `body` in the running state and in a HandleScope of its own. An `Object*` or `Array*` that it returns becomes a
/// local reference. If it throws, the exception becomes the pending one and the result is zero.
template <typename Body>
auto enter_vm(Body body) {
  using Result = std::invoke_result_t<Body>;
  const RunningScope running;
  const auto guarded = [&]() -> Result {
    const vm::HandleScope scope;
    try {
      return body();
    } catch (const vm::JavaException&) {
      vm::Thread::current().jni_exception = vm::take_thrown().get();
      return Result();
    }
  };
  if constexpr (std::is_convertible_v<Result, vm::Object*>) {
    return LocalReference{new_local_reference(guarded())};
  } else {
    return guarded();
  }
}

}  // namespace godwit::classlib

// Native libraries, and the search in them for the function behind a native method.
#pragma once

#include <jni.h>

#include "vm/classes/member.h"

namespace godwit::classlib {

/// As `dlopen` gives it. The caller is in native code.
void* libjava();

/// Finds the function by its name and remembers it in `jni_function`, or throws UnsatisfiedLinkError. A safepoint.
void* bind_native_method(vm::Method& method);

/// Its functions serve the native methods that no loader's library has.
void add_agent_library(void* library);

/// A native method is about to get its C function, and a listener may put another in its place. See vm/hooks.h.
struct NativeMethodBinding {
  vm::Method* method;
  void*& function;
};

/// For RegisterNatives. Returns what the method is bound to. A safepoint.
void* bind_native_method(vm::Method& method, void* function);

bool is_supported_jni_version(jint version);

}  // namespace godwit::classlib

// The JavaVM of JNI's invocation interface.
#pragma once

#include <jni.h>

namespace godwit::classlib {

/// The process's only one.
JavaVM* java_vm();

/// Sets what DestroyJavaVM does. The hook runs in the caller's thread, which is in native code or not attached.
void set_destroy_hook(jint (*hook)());

/// Sets what GetEnv does for a version that is not one of JNI's. The caller need not be attached.
void set_tool_interface(jint (*make_env)(void** env, jint version));

}  // namespace godwit::classlib

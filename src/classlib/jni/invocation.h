// The JavaVM of JNI's invocation interface.
#pragma once

#include <jni.h>

namespace godwit::classlib {

/// The process's only one.
JavaVM* java_vm();

/// Sets what DestroyJavaVM does. The hook runs in the caller's thread, which is in native code or not attached.
void set_destroy_hook(jint (*hook)());

}  // namespace godwit::classlib

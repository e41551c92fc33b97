// Native libraries, and the search in them for the function behind a native method.
#pragma once

#include <jni.h>

#include "vm/classes/member.h"

namespace godwit::classlib {

/// Finds the function by its name and remembers it in `jni_function`, or throws UnsatisfiedLinkError. A safepoint.
void* bind_native_method(vm::Method& method);

bool is_supported_jni_version(jint version);

}  // namespace godwit::classlib

#pragma once

namespace godwit::classlib {

/// Makes JNI the way to call every native method that is no builtin.
void register_jni_builtins();

}  // namespace godwit::classlib

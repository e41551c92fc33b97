#pragma once

namespace godwit::classlib {

/// The natives of reflection and stack traces that are called too often to go through JNI.
void register_reflection_builtins();

}  // namespace godwit::classlib

#pragma once

#include "base/function_ref.h"

namespace godwit::bench {

/// Runs `work` as VM code that was called from `depth` compiled Java frames, in a HandleScope of its own.
void under_java_frames(int depth, FunctionRef<void()> work);

}  // namespace godwit::bench

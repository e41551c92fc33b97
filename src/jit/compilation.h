// One compilation, from register code to installed machine code.
#pragma once

#include "jit/builder/builder.h"

namespace godwit::jit {

struct Outcome {
  /// Null if nothing was installed. It may be freed once it is retired.
  vm::CompiledCode* code;
  /// False if the method cannot be compiled. True if a class was loaded meanwhile that broke an assumption,
  /// or if the code cache was full.
  bool may_retry;
};

/// The current thread is running. It reaches a safepoint only if the request allows it.
Outcome compile(const BuildRequest& request);

}  // namespace godwit::jit

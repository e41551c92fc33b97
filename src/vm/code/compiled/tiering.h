// What the VM and the interpreter tell the compiler, which lives in a layer above them.
#pragma once

#include "vm/code/compiled/compiled_code.h"

namespace godwit::vm {

class Tiering : Pinned {
 public:
  virtual ~Tiering() = default;

  /// The method is about to run for the first time, and its arguments are in no frame: this reaches no safepoint.
  virtual void first_call(Body& body) = 0;
  /// Its invocation counter has reached its limit. A safepoint.
  virtual void method_is_hot(Body& body) = 0;
  /// Its back-edge counter has. Returns code to go on in, or null. A safepoint.
  virtual const CompiledCode* loop_is_hot(Body& body, OpIndex loop) = 0;
  /// The code may be freed from the next safepoint on. Reaches none itself, and the caller may be no mutator.
  virtual void code_retired(CompiledCode& code) = 0;
  /// Classes that are `is_dead` are about to be freed. The caller is no mutator.
  virtual void classes_died() = 0;
};

/// Null under -Xint. Set before any Java code runs.
inline Tiering* tiering = nullptr;

}  // namespace godwit::vm

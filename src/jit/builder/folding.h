// What can be computed while compiling: arithmetic on constants, and loads of values that will not change.
#pragma once

#include <optional>

#include "jit/graph/graph.h"

namespace godwit::jit {

/// For an operation on ints or longs. Values are as vm/objects/value.h says; `right` is ignored if there is one input.
std::optional<Word> evaluate(Opcode code, Type type, Word left, Word right);

/// Whether a branch on two constant ints, longs or nulls jumps.
bool evaluate_branch(Opcode code, Type type, Word left, Word right);

enum class Constancy : std::uint8_t {
  kVariable,
  kOnceSet,  // Constant as soon as it is not zero or null.
  kConstant,
};

/// For a static field, its class is initialised.
Constancy constancy_of(const vm::Field& field);

}  // namespace godwit::jit

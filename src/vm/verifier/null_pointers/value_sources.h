// Which instruction pushed each value on the operand stack: what a message needs in order to name a null one.
#pragma once

#include <bitset>
#include <vector>

#include "vm/classfile/bytecode.h"

namespace godwit::vm::verifier {

/// For a value that different paths push in different places.
inline constexpr Bci kUnknownSource = -1;

/// What is known just before an instruction.
struct Sources {
  /// Of its first two operands, such as an array and an index. A call's first operand is its receiver.
  Bci first = kUnknownSource;
  Bci second = kUnknownSource;
  /// Those of the first local variables that no longer hold what they held on entry.
  std::bitset<64> written;
};

/// By bytecode index. It visits each instruction once, and is safe on code that has not been verified.
std::vector<Sources> find_value_sources(const Code& code, const ConstantPool& pool);

}  // namespace godwit::vm::verifier

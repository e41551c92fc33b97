// A place in compiled code, in terms of register code.
#pragma once

#include <cstdint>

namespace godwit::vm {

struct Position {
  /// Which of the code's inlined methods; 0 is the one that was compiled.
  std::uint32_t scope;
  std::uint32_t op;

  bool operator==(const Position&) const = default;
};

}  // namespace godwit::vm

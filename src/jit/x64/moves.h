// Moving values between registers, spill slots and the argument buffer.
#pragma once

#include <vector>

#include "codegen/x64/assembler.h"

namespace godwit::jit {

/// General registers are 0 to 15, and vector registers 16 to 31.
using Register = std::int8_t;

inline constexpr Register kNoRegister = -1;
inline constexpr Register kFirstVectorRegister = 16;
inline constexpr int kRegisterCount = 32;

inline codegen::Operand operand_of(Register reg) {
  if (reg >= kFirstVectorRegister) return codegen::x86::xmm(reg - kFirstVectorRegister);
  return codegen::x86::gpq(reg);
}

/// Copies a word. Each side is a register of either kind or memory, and the source may be an immediate. Uses rax, and
/// leaves the flags alone.
void move_word(codegen::Assembler& as, const codegen::Operand& target, const codegen::Operand& source);

/// Moves that happen as if all at once.
class ParallelMoves {
 public:
  void add(const codegen::Operand& target, const codegen::Operand& source) {
    if (target != source) moves_.push_back({target, source});
  }
  bool empty() const { return moves_.empty(); }
  /// Uses rax and rdx.
  void write(codegen::Assembler& as);

 private:
  struct Move {
    codegen::Operand target;
    codegen::Operand source;
  };

  std::vector<Move> moves_;
};

}  // namespace godwit::jit

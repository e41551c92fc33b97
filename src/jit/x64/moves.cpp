#include "jit/x64/moves.h"

#include <algorithm>

namespace godwit::jit {

namespace x86 = codegen::x86;
using codegen::Operand;

void move_word(codegen::Assembler& as, const Operand& target, const Operand& source) {
  const bool from_vector = x86::Reg::isXmm(source);
  const bool to_vector = x86::Reg::isXmm(target);
  if (source.isImm() && x86::Reg::isGp(target)) return as.move(target.as<x86::Gp>(), source);
  const bool is_wide_constant = source.isImm() && (to_vector || !source.as<codegen::Imm>().isInt32());
  if (is_wide_constant || (source.isMem() && target.isMem())) {
    as.move(x86::rax, source);
    return move_word(as, target, x86::rax);
  }
  if (from_vector && to_vector) {
    as.vmovaps(target.as<x86::Xmm>(), source.as<x86::Xmm>());
  } else {
    as.emit(from_vector || to_vector ? x86::Inst::kIdVmovq : x86::Inst::kIdMov, target, source);
  }
}

void ParallelMoves::write(codegen::Assembler& as) {
  const auto is_still_read = [&](const Operand& place) {
    return std::ranges::any_of(moves_, [&](const Move& move) { return move.source == place; });
  };
  while (!moves_.empty()) {
    const std::size_t before = moves_.size();
    for (std::size_t i = moves_.size(); i-- > 0;) {
      if (is_still_read(moves_[i].target)) continue;
      move_word(as, moves_[i].target, moves_[i].source);
      moves_[i] = moves_.back();
      moves_.pop_back();
    }
    if (moves_.size() == before) {  // Only cycles are left. One is broken by putting a value aside.
      move_word(as, x86::rdx, moves_.back().source);
      moves_.back().source = x86::rdx;
    }
  }
}

}  // namespace godwit::jit

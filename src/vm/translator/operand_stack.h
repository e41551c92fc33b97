// The operand stack as the translator imagines it.
//
// Pushing a local variable or a constant writes no operation: the entry just says where the value is. A copy is made
// only when that place is about to change, or at the end of a block, where each entry must be in its home slot so that
// all paths agree.
#pragma once

#include <optional>
#include <vector>

#include "vm/translator/code_writer.h"

namespace godwit::vm {

struct Operand {
  /// As exact as is known: a value loaded from a byte field is kByte, and needs no narrowing to be stored in another.
  Type type;
  bool is_constant = false;
  Slot slot = 0;
  Word bits = 0;
  /// For the return address that a `jsr` pushed, the subroutine call that it belongs to.
  int subroutine = 0;
};

class OperandStack {
 public:
  /// Slots for more entries than the method declares: an appendix or a key to compare with, and one to break a cycle.
  static constexpr int kSpareSlots = 3;

  /// The stack has the slots from `base` up to `end`.
  OperandStack(CodeWriter& writer, std::uint32_t base, std::uint32_t end);

  std::size_t size() const { return entries_.size(); }
  /// 0 is the top.
  const Operand& peek(std::size_t depth) const;
  void push(const Operand& operand);
  void push_constant(Type type, Word bits) { push({.type = type, .is_constant = true, .bits = bits}); }
  Operand pop();
  /// Pops the entries that the JVM counts as this many words, and returns them with the deepest first.
  std::vector<Operand> pop_words(int words);

  /// Pushes an entry for the result of the operation just written, and returns its slot.
  Slot push_result(Type type);
  /// A slot that no entry uses.
  Slot free_slot() const;
  /// Pops `count` entries, constants being loaded first, and returns their slots with the deepest first.
  std::array<Slot, Op::kInlineInputs> pop_inputs(std::size_t count);
  /// Pops `count` entries, having put them side by side, and returns the first one's slot.
  Slot pop_range(std::size_t count);

  /// Pops the top into a local variable.
  void store(Slot local);
  /// Moves the entries that are in `slot` elsewhere, because it is about to be written.
  void vacate(Slot slot);

  /// Moves every entry but the top `keep` to its home.
  void settle(std::size_t keep = 0) { settle_range(0, size() - keep); }
  /// For a settled stack: what another block starts with.
  std::vector<Operand> shape() const;
  void restart(const std::vector<Operand>& shape);

 private:
  Slot home(std::size_t position) const { return static_cast<Slot>(base_ + position); }
  void settle_range(std::size_t begin, std::size_t end);
  void move(Operand& operand, Slot target);
  void write_copy(const Operand& operand, Slot target);

  CodeWriter& writer_;
  std::uint32_t base_;
  std::vector<Operand> entries_;
  std::vector<std::uint16_t> users_;  // For each slot, the entries that are in it.
  /// The size of the code just after the operation whose result was pushed last, in this block.
  std::optional<OpIndex> fresh_result_;
};

}  // namespace godwit::vm

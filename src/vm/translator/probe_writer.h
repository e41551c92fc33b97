// The translator's share of probes: asks the instruments about each place, and writes the operations.
#pragma once

#include <vector>

#include "vm/translator/code_writer.h"
#include "vm/translator/operand_stack.h"

namespace godwit::vm {

struct Probing {
  /// Null for a translation without probes.
  Method* method = nullptr;
  /// A debugger may change a variable at any instruction, so no entry of the stack stands for one across a probe.
  bool is_exact = false;
};

class ProbeWriter {
 public:
  /// Takes a slot, from `first_slot` on, for each instrument that probes the method's entry.
  ProbeWriter(const Probing& probing, CodeWriter& writer, std::uint32_t first_slot);

  std::uint32_t end_of_slots() const { return first_slot_ + entries_.size(); }
  bool is_wanted_at(const Instruction& instruction) const;

  void write_entries();
  /// The result, if there is one, is on the stack.
  void write_returns(OperandStack& stack, const Instruction& instruction);
  /// After all other code: the handlers that see exceptions leave.
  void write_unwinds(OperandStack& stack);
  void write_catches(OperandStack& stack, Bci handler);
  void write_before(OperandStack& stack, const Instruction& instruction);

 private:
  std::vector<Probe> planted(ProbePoint point, const Instruction& instruction) const;
  void write(const Probe& probe, OperandStack& stack, std::optional<Slot> token);
  Slot token_of(std::size_t entry) const { return static_cast<Slot>(first_slot_ + entry); }

  Probing probing_;
  CodeWriter& writer_;
  std::uint32_t first_slot_;
  std::span<const Instrument* const> instruments_;
  std::vector<Probe> entries_;
  OpIndex first_entry_ = 0;
};

}  // namespace godwit::vm

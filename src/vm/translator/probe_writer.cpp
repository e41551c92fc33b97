#include "vm/translator/probe_writer.h"

namespace godwit::vm {

ProbeWriter::ProbeWriter(const Probing& probing, CodeWriter& writer, std::uint32_t first_slot)
    : probing_(probing), writer_(writer), first_slot_(first_slot) {
  if (probing.method != nullptr) instruments_ = instruments();
  entries_ = planted(ProbePoint::kEntry, {});
}

std::vector<Probe> ProbeWriter::planted(ProbePoint point, const Instruction& instruction) const {
  std::vector<Probe> probes;
  for (const Instrument* instrument : instruments_) {
    Probe probe{.instrument = instrument, .method = probing_.method, .point = point, .instruction = instruction};
    if (instrument->plant(probe)) probes.push_back(probe);
  }
  return probes;
}

bool ProbeWriter::is_wanted_at(const Instruction& instruction) const {
  return !planted(ProbePoint::kInstruction, instruction).empty();
}

/// Leaves the stack's values as they are.
void ProbeWriter::write(const Probe& probe, OperandStack& stack, std::optional<Slot> token) {
  require(probe.operand_count <= Probe::kMostValues, "a probe asks for too many operands");
  std::vector<Operand> operands;
  for (std::size_t depth = probe.operand_count; depth-- > 0;) operands.push_back(stack.peek(depth));
  const auto slots = stack.pop_inputs(operands.size());

  std::vector<Type> types;
  decltype(Op::inputs) inputs{};
  const auto add_input = [&](Slot slot, Type type) {
    inputs[types.size()] = slot;
    types.push_back(promoted(type));
  };
  if (token) add_input(*token, Type::kLong);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    add_input(slots[i], operands[i].type);
    stack.push({.type = operands[i].type, .slot = slots[i], .subroutine = operands[i].subroutine});
  }
  Op& op = writer_.emit_probe(probe, Type::kVoid, types);
  op.inputs = inputs;
  op.result = stack.free_slot();
}

void ProbeWriter::write_entries() {
  first_entry_ = writer_.size();
  for (std::size_t i = 0; i < entries_.size(); ++i)
    writer_.emit_probe(entries_[i], Type::kLong, {}).result = token_of(i);
}

void ProbeWriter::write_returns(OperandStack& stack, const Instruction& instruction) {
  for (std::size_t i = entries_.size(); i-- > 0;) {
    Probe probe = entries_[i];
    probe.point = ProbePoint::kReturn;
    probe.instruction = instruction;
    probe.operand_count = instruction.code == Bytecode::kReturn ? 0 : 1;
    write(probe, stack, token_of(i));
  }
}

// Each handler covers all that follows its entry probe, the handlers of later instruments included.
void ProbeWriter::write_unwinds(OperandStack& stack) {
  for (std::size_t i = entries_.size(); i-- > 0;) {
    writer_.add_handler(
        {static_cast<OpIndex>(first_entry_ + i + 1), writer_.size(), writer_.size(), 0, Handler::Purpose::kProbe});
    stack.restart({});
    writer_.set_bci(0);
    Op& caught = writer_.emit(Opcode::kCatch, Type::kVoid);
    caught.result = stack.push_result(Type::kRef);
    Probe probe = entries_[i];
    probe.point = ProbePoint::kUnwind;
    probe.operand_count = 1;
    write(probe, stack, token_of(i));
    const auto inputs = stack.pop_inputs(1);
    writer_.emit(Opcode::kThrow, Type::kVoid).inputs = inputs;
  }
}

void ProbeWriter::write_catches(OperandStack& stack, Bci handler) {
  Instruction place{};
  place.bci = handler;
  for (Probe& probe : planted(ProbePoint::kCatch, place)) {
    probe.operand_count = 1;
    write(probe, stack, std::nullopt);
  }
}

void ProbeWriter::write_before(OperandStack& stack, const Instruction& instruction) {
  if (instruments_.empty()) return;
  if (probing_.is_exact) stack.settle();
  for (const Probe& probe : planted(ProbePoint::kInstruction, instruction)) write(probe, stack, std::nullopt);
}

}  // namespace godwit::vm

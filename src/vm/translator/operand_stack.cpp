#include "vm/translator/operand_stack.h"

#include <algorithm>

namespace godwit::vm {

OperandStack::OperandStack(CodeWriter& writer, std::uint32_t base, std::uint32_t end)
    : writer_(writer), base_(base), users_(end) {}

const Operand& OperandStack::peek(std::size_t depth) const {
  require(depth < size(), "its operand stack underflows");
  return entries_[size() - 1 - depth];
}

void OperandStack::push(const Operand& operand) {
  require(base_ + size() + 1 < users_.size(), "its operand stack overflows");
  if (!operand.is_constant) ++users_[operand.slot];
  entries_.push_back(operand);
}

Operand OperandStack::pop() {
  const Operand top = peek(0);
  if (!top.is_constant) --users_[top.slot];
  entries_.pop_back();
  return top;
}

std::vector<Operand> OperandStack::pop_words(int words) {
  std::vector<Operand> popped;
  while (words > 0) {
    popped.insert(popped.begin(), pop());
    words -= is_wide(popped.front().type) ? 2 : 1;
  }
  return popped;
}

Slot OperandStack::free_slot() const {
  if (users_[home(size())] == 0) return home(size());
  return static_cast<Slot>(std::find(users_.begin() + base_, users_.end(), 0) - users_.begin());
}

Slot OperandStack::push_result(Type type) {
  const Slot slot = free_slot();
  push({.type = type, .slot = slot});
  fresh_result_ = writer_.size();
  return slot;
}

std::array<Slot, Op::kInlineInputs> OperandStack::pop_inputs(std::size_t count) {
  require(count <= size(), "its operand stack underflows");
  for (std::size_t position = size() - count; position < size(); ++position) {
    if (entries_[position].is_constant)
      move(entries_[position], users_[home(position)] == 0 ? home(position) : free_slot());
  }
  std::array<Slot, Op::kInlineInputs> slots{};
  while (count-- > 0) slots[count] = pop().slot;
  return slots;
}

Slot OperandStack::pop_range(std::size_t count) {
  require(count <= size(), "its operand stack underflows");
  settle_range(size() - count, size());
  while (count-- > 0) pop();
  return home(size());
}

void OperandStack::store(Slot local) {
  vacate(local);
  const Operand value = pop();
  const bool is_fresh = !value.is_constant && fresh_result_ == writer_.size() && writer_.last().result == value.slot;
  if (is_fresh && users_[value.slot] == 0) {
    writer_.last().result = local;
    fresh_result_.reset();
  } else {
    write_copy(value, local);
  }
}

void OperandStack::vacate(Slot slot) {
  if (users_[slot] == 0) return;
  std::optional<Slot> refuge;
  for (Operand& entry : entries_) {
    if (entry.is_constant || entry.slot != slot) continue;
    if (!refuge) {
      refuge = free_slot();
      write_copy(entry, *refuge);
    }
    entry.slot = *refuge;
    ++users_[*refuge];
  }
  users_[slot] = 0;
}

void OperandStack::settle_range(std::size_t begin, std::size_t end) {
  for (std::size_t position = begin; position < end; ++position) {
    Operand& entry = entries_[position];
    if (!entry.is_constant && entry.slot == home(position)) continue;
    vacate(home(position));
    move(entry, home(position));
  }
}

void OperandStack::move(Operand& operand, Slot target) {
  write_copy(operand, target);
  if (!operand.is_constant) --users_[operand.slot];
  operand.is_constant = false;
  operand.slot = target;
  ++users_[target];
}

void OperandStack::write_copy(const Operand& operand, Slot target) {
  Op& op = writer_.emit(operand.is_constant ? Opcode::kConst : Opcode::kMove, promoted(operand.type));
  op.result = target;
  op.inputs =
      operand.is_constant ? std::bit_cast<decltype(op.inputs)>(operand.bits) : decltype(op.inputs){operand.slot};
}

std::vector<Operand> OperandStack::shape() const {
  std::vector<Operand> shape = entries_;
  for (Operand& entry : shape) entry.type = promoted(entry.type);
  return shape;
}

void OperandStack::restart(const std::vector<Operand>& shape) {
  while (size() > 0) pop();
  for (const Operand& entry : shape) push(entry);
  fresh_result_.reset();
}

}  // namespace godwit::vm

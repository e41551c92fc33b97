#include "jit/x64/allocator.h"

#include <algorithm>

#include "base/fatal.h"

namespace godwit::jit {
namespace {

namespace x86 = codegen::x86;
using codegen::Operand;
using vm::Location;

constexpr std::uint32_t bit_of(int reg) { return 1U << static_cast<unsigned>(reg); }

/// All but the stack pointer, the thread and the templates' scratch registers.
constexpr std::uint32_t kGeneralRegisters =
    0xFFFFU & ~(bit_of(x86::Gp::kIdAx) | bit_of(x86::Gp::kIdCx) | bit_of(x86::Gp::kIdDx) | bit_of(x86::Gp::kIdSp) |
                bit_of(codegen::kThread.id()));
constexpr std::uint32_t kVectorRegisters = 0xFFFF0000U & ~bit_of(kFirstVectorRegister + codegen::kScratchXmm.id());

/// A loop's header leaves this many registers of each kind for the loop's own temporaries.
constexpr int kTemporariesInLoop = 2;

std::uint32_t registers_for(ValueKind kind) {
  return kind == ValueKind::kFloating ? kVectorRegisters : kGeneralRegisters;
}

/// `free` is not empty.
Register pick(std::uint32_t free, Register preferred) {
  return preferred != kNoRegister && (free & bit_of(preferred)) != 0 ? preferred
                                                                     : static_cast<Register>(std::countr_zero(free));
}

Register argument_register(std::size_t index) {
  return index < codegen::kArgumentRegisters.size() ? static_cast<Register>(codegen::kArgumentRegisters[index].id())
                                                    : kNoRegister;
}

Location location_of_register(Register reg) {
  if (reg < kFirstVectorRegister) return Location{Location::Kind::kGeneralRegister, static_cast<std::uint32_t>(reg)};
  return Location{Location::Kind::kVectorRegister, static_cast<std::uint32_t>(reg - kFirstVectorRegister)};
}

}  // namespace

Allocator::Allocator(codegen::Assembler& assembler, const Graph& graph)
    : as_(assembler), ranges_(graph), values_(graph.node_count), entries_(graph.blocks.size()) {
  entries_[0].emplace();
}

// The set of live values.

void Allocator::make_live(const Node* value, Place place) {
  values_[value->id].place = place;
  values_[value->id].live_index = static_cast<int>(live_.size());
  live_.push_back(value);
  if (place.reg != kNoRegister) holders_[place.reg] = value;
}

void Allocator::release(const Node* value) {
  Value& state = values_[value->id];
  if (state.live_index == -1) return;
  assign(value, kNoRegister);
  live_[state.live_index] = live_.back();
  values_[live_.back()->id].live_index = state.live_index;
  live_.pop_back();
  state.live_index = -1;
}

void Allocator::assign(const Node* value, Register reg) {
  Register& current = values_[value->id].place.reg;
  if (current != kNoRegister) holders_[current] = nullptr;
  current = reg;
  if (reg != kNoRegister) holders_[reg] = value;
}

void Allocator::start_block(const Block& block) {
  while (!live_.empty()) release(live_.back());
  for (const auto& [value, place] : *entries_[block.id]) make_live(value, place);
  const LiveRanges::BlockInfo& info = ranges_.of(block);
  step_ = info.first - 1;
  while (!loops_.empty() && loops_.back()->loop_last < info.first) loops_.pop_back();
  if (block.loop_end != 0) loops_.push_back(&info);
}

void Allocator::start_node(const Node& node) {
  node_ = &node;
  ++step_;
  held_ = 0;
  result_ = kNoRegister;
  for_each_state_value(node, [&](const Node* value) { values_[value->id].in_state_at = step_; });
}

void Allocator::finish_node() {
  for (const Node* value : ranges_.dying_at(*node_)) release(value);
  if (result_ != kNoRegister && has_used_result()) make_live(node_, {result_, false});
}

bool Allocator::ends_here(const Node* value) const {
  const std::span<Node* const> dying = ranges_.dying_at(*node_);
  return values_[value->id].in_state_at != step_ && std::ranges::contains(dying, value);
}

// Memory.

void Allocator::assign_slot(const Node* value) {
  int& slot = values_[value->id].slot;
  if (slot != -1) return;
  if (!slots_.empty() && slots_.top().first < step_) {
    slot = slots_.top().second;
    slots_.pop();
  } else {
    slot = static_cast<int>(slot_count_++);
  }
  slots_.emplace(ranges_.end_of(*value), slot);
}

codegen::Mem Allocator::slot_of(const Node* value) const {
  return codegen::word_at(x86::rsp, values_[value->id].slot * kWordSize);
}

void Allocator::spill(const Node* value) {
  Place& place = values_[value->id].place;
  if (place.in_memory) return;
  assign_slot(value);
  move_word(as_, slot_of(value), operand_of(place.reg));
  place.in_memory = true;
}

// Registers.

/// In a loop, a use in the next iteration is nearer than any after the loop.
Step Allocator::distance_to_use(const Node* value) const {
  constexpr Step kBeyondLoop = 1'000'000;
  const Step next = ranges_.next_use(*value, step_);
  if (loops_.empty() || next <= loops_.back()->loop_last) return next;
  const LiveRanges::BlockInfo& loop = *loops_.back();
  const Step again = ranges_.next_use(*value, loop.first);
  if (again < step_) return loop.loop_last + (again - loop.first);
  return next == LiveRanges::kNever ? next : next + kBeyondLoop;
}

Register Allocator::take_register(ValueKind kind, Register preferred) {
  RegisterSet free = 0;
  const RegisterSet candidates = registers_for(kind) & ~held_;
  for (RegisterSet left = candidates; left != 0; left &= left - 1) {
    if (holders_[std::countr_zero(left)] == nullptr) free |= bit_of(std::countr_zero(left));
  }
  if (free == 0) {
    const Node* victim = nullptr;
    Step farthest = 0;
    for (RegisterSet left = candidates; left != 0; left &= left - 1) {
      const Node* holder = holders_[std::countr_zero(left)];
      if (const Step distance = distance_to_use(holder); distance >= farthest) {
        farthest = distance;
        victim = holder;
      }
    }
    spill(victim);
    free = bit_of(values_[victim->id].place.reg);
    assign(victim, kNoRegister);
  }
  const Register reg = pick(free, preferred);
  held_ |= bit_of(reg);
  return reg;
}

/// The register that would save a move later.
Register Allocator::preferred_register(const Node* value) const {
  const auto at_entry = [](const Entry& entry, const Node* wanted) {
    const auto found = std::ranges::find_if(entry, [&](const auto& each) { return each.first == wanted; });
    return found == entry.end() ? kNoRegister : found->second.reg;
  };
  const Node* consumer = ranges_.consumer_of(*value);
  if (consumer == nullptr) return kNoRegister;
  if (consumer->code != Opcode::kPhi) {
    return argument_register(std::ranges::find(consumer->inputs, value) - consumer->inputs.begin());
  }
  const std::optional<Entry>& entry = entries_[consumer->block->id];
  return entry ? at_entry(*entry, consumer) : kNoRegister;
}

Operand Allocator::operand(const Node* value) const {
  if (value->is_const()) return codegen::Imm(value->bits);
  const Register reg = values_[value->id].place.reg;
  return reg != kNoRegister ? operand_of(reg) : slot_of(value);
}

Operand Allocator::hold(const Node* value) {
  if (const Register reg = values_[value->id].place.reg; reg != kNoRegister) held_ |= bit_of(reg);
  return operand(value);
}

Register Allocator::in_register(const Node* value) {
  const Operand source = hold(value);
  if (source.isReg()) return values_[value->id].place.reg;
  const Register reg = take_register(value->kind());
  move_word(as_, operand_of(reg), source);
  if (!value->is_const()) assign(value, reg);
  return reg;
}

Register Allocator::result(bool may_share) {
  if (may_share) {
    for (const Node* input : node_->inputs) {
      const Register reg = values_[input->id].place.reg;
      if (reg == kNoRegister || input->kind() != node_->kind() || !ends_here(input)) continue;
      release(input);
      held_ &= ~bit_of(reg);
    }
  }
  result_ = take_register(node_->kind(), preferred_register(node_));
  return result_;
}

Register Allocator::result_from(const Node* value) {
  const Operand source = hold(value);
  if (source.isReg() && ends_here(value)) {
    result_ = values_[value->id].place.reg;
    release(value);
    return result_;
  }
  move_word(as_, operand_of(result(false)), source);
  return result_;
}

void Allocator::define_parameter() {
  const Register reg = argument_register(node_->bits);
  if (reg != kNoRegister && node_->kind() != ValueKind::kFloating) {
    result_ = reg;
  } else if (reg != kNoRegister) {
    move_word(as_, operand_of(result(false)), operand_of(reg));
  } else {
    assign_slot(node_);
    move_word(as_, slot_of(node_), codegen::buffered_argument(node_->bits));
    make_live(node_, {kNoRegister, true});
  }
}

// Calls.

bool Allocator::survives_call(Register reg) const {
  const auto& kept = codegen::kKeptByRoutines;
  return node_->code == Opcode::kRoutine && std::ranges::contains(kept, operand_of(reg));
}

void Allocator::spill_for_call() {
  for (const Node* holder : holders_) {
    if (holder != nullptr && !ends_here(holder) && !survives_call(values_[holder->id].place.reg)) spill(holder);
  }
}

void Allocator::forget_registers() {
  for (const Node* input : node_->inputs) {
    if (ends_here(input)) release(input);
  }
  for (const Node* holder : holders_) {
    if (holder != nullptr && !survives_call(values_[holder->id].place.reg)) assign(holder, kNoRegister);
  }
  held_ = 0;
}

// Edges.

/// Values stay where they are. A phi takes over its input's register if it can.
Allocator::Entry Allocator::plan_join(const Block::Successor& successor) const {
  const Block& block = *successor.block;
  Entry entry;
  RegisterSet taken = 0;
  const auto place = [&](const Node* value, Place where) {
    entry.emplace_back(value, where);
    if (where.reg != kNoRegister) taken |= bit_of(where.reg);
  };
  for (const Node* value : ranges_.of(block).live_in) place(value, values_[value->id].place);
  std::vector<const Node*> unplaced;
  for (const Node* phi : block.phis) {
    const Register reg = values_[phi->inputs[successor.phi_input]->id].place.reg;
    reg != kNoRegister && (taken & bit_of(reg)) == 0 ? place(phi, {reg, false}) : unplaced.push_back(phi);
  }
  for (const Node* phi : unplaced) {
    const RegisterSet free = registers_for(phi->kind()) & ~taken;
    place(phi, free == 0 ? Place{kNoRegister, true} : Place{pick(free, preferred_register(phi)), false});
  }
  return entry;
}

/// Registers go to the values that the loop uses before any call, phis first since they would cost a store as well.
Allocator::Entry Allocator::plan_loop(const Block::Successor& successor) const {
  const Block& header = *successor.block;
  const LiveRanges::BlockInfo& loop = ranges_.of(header);
  const Step horizon = std::min(loop.loop_last, loop.first_call_in_loop);
  const auto first_use = [&](const Node* value) { return ranges_.next_use(*value, loop.first); };
  const auto is_phi = [&](const Node* value) { return value->block == &header; };
  const auto register_now = [&](const Node* value) {
    return values_[(is_phi(value) ? value->inputs[successor.phi_input] : value)->id].place.reg;
  };

  std::vector<const Node*> values(header.phis.begin(), header.phis.end());
  values.insert(values.end(), loop.live_in.begin(), loop.live_in.end());
  std::ranges::sort(values, [&](const Node* left, const Node* right) {
    return std::tuple(!is_phi(left), first_use(left), left->id) <
           std::tuple(!is_phi(right), first_use(right), right->id);
  });

  Entry entry;
  std::vector<std::size_t> displaced;
  RegisterSet counted = 0;
  RegisterSet taken = 0;
  for (const Node* value : values) {
    const RegisterSet left = registers_for(value->kind()) & ~counted;
    if (first_use(value) > horizon || std::popcount(left) <= kTemporariesInLoop) {
      entry.emplace_back(value, Place{kNoRegister, true});
      continue;
    }
    counted |= bit_of(std::countr_zero(left));
    // An invariant that is in memory from the start can give up its register for free.
    const bool in_memory =
        !is_phi(value) && (values_[value->id].place.in_memory || loop.first_call_in_loop != LiveRanges::kNever);
    const Register reg = register_now(value);
    const bool stays = reg != kNoRegister && (taken & bit_of(reg)) == 0;
    stays ? void(taken |= bit_of(reg)) : displaced.push_back(entry.size());
    entry.emplace_back(value, Place{reg, in_memory});
  }
  for (const std::size_t index : displaced) {
    auto& [value, place] = entry[index];
    place.reg = pick(registers_for(value->kind()) & ~taken, kNoRegister);
    taken |= bit_of(place.reg);
  }
  return entry;
}

ParallelMoves Allocator::moves_to(const Block::Successor& successor) {
  const Block& block = *successor.block;
  std::optional<Entry>& entry = entries_[block.id];
  if (!entry) entry = block.loop_end != 0 ? plan_loop(successor) : plan_join(successor);
  ParallelMoves moves;
  for (const auto& [value, place] : *entry) {
    const bool is_phi = value->block == &block && value->code == Opcode::kPhi;
    const Operand source = operand(is_phi ? value->inputs[successor.phi_input] : value);
    if (place.reg != kNoRegister) moves.add(operand_of(place.reg), source);
    if (place.in_memory && (is_phi || !values_[value->id].place.in_memory)) {
      assign_slot(value);
      moves.add(slot_of(value), source);
    }
  }
  return moves;
}

// Safepoints.

Location Allocator::location_of(const Node* value) const {
  const Value& state = values_[value->id];
  GW_ASSERT(state.live_index != -1);
  if (state.place.reg != kNoRegister) return location_of_register(state.place.reg);
  return Location{Location::Kind::kSpillSlot, static_cast<std::uint32_t>(state.slot)};
}

void Allocator::for_each_reference(FunctionRef<void(Location)> visit) const {
  for (const Node* value : live_) {
    if (value->kind() != ValueKind::kReference) continue;
    const Value& state = values_[value->id];
    if (state.place.reg != kNoRegister) visit(location_of_register(state.place.reg));
    if (state.place.in_memory) visit(Location{Location::Kind::kSpillSlot, static_cast<std::uint32_t>(state.slot)});
  }
}

}  // namespace godwit::jit

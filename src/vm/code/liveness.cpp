#include "vm/code/liveness.h"

#include <algorithm>
#include <optional>

namespace godwit::vm {
namespace {

constexpr std::size_t kGroupSlots = 64;

Word bit_of(Slot slot) { return Word{1} << (slot % kGroupSlots); }

}  // namespace

Liveness::Liveness(const RegisterCode& code)
    : code_(code),
      group_count_((code.slot_count + kGroupSlots - 1) / kGroupSlots),
      before_(code.ops.size() * group_count_) {
  for (const Handler& handler : code.handlers) {
    for (OpIndex index = handler.start; index < handler.end; ++index) {
      if (code.ops[index].has(Trait::kThrows)) catches_.emplace_back(index, handler.target);
    }
  }
  std::ranges::sort(catches_);
  std::vector<Group> scratch(group_count_);
  for (bool changed = true; changed;) {
    changed = false;
    for (auto index = static_cast<OpIndex>(code.ops.size()); index-- > 0;) changed |= update(index, scratch);
  }
  if (code.kept.count != 0) add_kept_slots();
}

/// A forward pass: a kept slot is live wherever every path has left a value of one kind in it.
void Liveness::add_kept_slots() {
  using Kinds = std::vector<std::optional<ValueKind>>;
  std::vector<Kinds> written(code_.ops.size());  // Empty until a path gets there.
  std::vector<OpIndex> changed;
  const auto flow_to = [&](OpIndex next, const Kinds& kinds) {
    Kinds merged = written[next].empty() ? kinds : written[next];
    for (std::size_t slot = 0; slot < merged.size(); ++slot) {
      if (merged[slot] != kinds[slot]) merged[slot].reset();
    }
    if (merged != std::exchange(written[next], merged)) changed.push_back(next);
  };

  Kinds kinds(code_.kept.count);
  std::ranges::transform(code_.kept.arguments, kinds.begin(), kind_of);
  flow_to(0, kinds);
  while (!changed.empty()) {
    const OpIndex index = changed.back();
    changed.pop_back();
    const Op& op = code_.ops[index];
    kinds = written[index];
    code_.for_each_handler(index, [&](OpIndex next) { flow_to(next, kinds); });
    if (op.result_type() != Type::kVoid && op.result < kinds.size()) kinds[op.result] = kind_of(op.result_type());
    code_.for_each_successor(index, [&](OpIndex next) { flow_to(next, kinds); });
  }

  for (OpIndex index = 0; index < written.size(); ++index) {
    for (std::size_t slot = 0; slot < written[index].size(); ++slot) {
      if (const std::optional<ValueKind> kind = written[index][slot]) {
        before(index, slot / kGroupSlots)[static_cast<std::size_t>(*kind)] |= bit_of(slot);
      }
    }
  }
}

Liveness::Group Liveness::during(OpIndex index, std::size_t group) const {
  Group live{};
  const auto add = [&](OpIndex next) {
    for (std::size_t kind = 0; kind < live.size(); ++kind) live[kind] |= before_[next * group_count_ + group][kind];
  };
  code_.for_each_successor(index, add);
  const Op& op = code_.ops[index];
  if (op.result_type() != Type::kVoid && op.result / kGroupSlots == group) {
    for (Word& bits : live) bits &= ~bit_of(op.result);
  }
  auto edge = std::ranges::lower_bound(catches_, std::pair(index, OpIndex{0}));
  for (; edge != catches_.end() && edge->first == index; ++edge) add(edge->second);
  return live;
}

bool Liveness::update(OpIndex index, std::vector<Group>& scratch) {
  for (std::size_t group = 0; group < group_count_; ++group) scratch[group] = during(index, group);
  code_.for_each_input(index, [&](Slot slot, Type type) {
    scratch[slot / kGroupSlots][static_cast<std::size_t>(kind_of(type))] |= bit_of(slot);
  });
  if (std::equal(scratch.begin(), scratch.end(), &before(index, 0))) return false;
  std::ranges::copy(scratch, &before(index, 0));
  return true;
}

void Liveness::for_each_live(OpIndex index, Moment moment, FunctionRef<void(Slot, ValueKind)> visit) const {
  for (std::size_t group = 0; group < group_count_; ++group) {
    const Group live = moment == Moment::kBefore ? before_[index * group_count_ + group] : during(index, group);
    const auto [integers, floats, references] = live;
    for (Word left = integers | floats | references; left != 0; left &= left - 1) {
      const auto slot = static_cast<Slot>(group * kGroupSlots + std::countr_zero(left));
      if ((references & bit_of(slot)) != 0) {
        visit(slot, ValueKind::kReference);
      } else {
        visit(slot, (floats & bit_of(slot)) != 0 ? ValueKind::kFloating : ValueKind::kInteger);
      }
    }
  }
}

}  // namespace godwit::vm

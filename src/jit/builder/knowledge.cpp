#include "jit/builder/knowledge.h"

#include "base/options.h"
#include "jit/builder/folding.h"

namespace godwit::jit {
namespace {

/// Only a value's newest facts are searched, which keeps compile time linear.
constexpr int kFactsSearched = 16;

template <typename Visit>
void for_each_fact(const Node* value, Fact::Kind kind, const Block* block, Visit visit) {
  const Fact* fact = value->facts;
  for (int left = kFactsSearched; fact != nullptr && left > 0; fact = fact->older, --left) {
    if (fact->kind == kind && fact->since->dominates(block)) visit(*fact);
  }
}

ReferenceType both(ReferenceType known, const ReferenceType& learnt) {
  known.is_non_null |= learnt.is_non_null;
  if (learnt.bound == nullptr || known.is_exact) return known;
  if (known.bound == nullptr || learnt.is_exact || learnt.bound->is_subtype_of(*known.bound)) {
    known.bound = learnt.bound;
    known.is_exact = learnt.is_exact;
  }
  return known;
}

bool is_plain_class(const vm::Class& type) { return !type.is_interface() && !type.is_array(); }

}  // namespace

std::size_t memory_group_of(Type array_element) { return static_cast<std::size_t>(array_element); }

std::size_t memory_group_of(const vm::Field& field) {
  return vm::kTypeCount + address_of(&field) / sizeof(vm::Field) % (std::tuple_size_v<MemoryState> - vm::kTypeCount);
}

std::size_t Knowledge::ExpressionHash::operator()(const Expression& expression) const {
  std::size_t hash = static_cast<std::size_t>(expression.code) + (std::size_t{expression.version} << 8U);
  for (const Node* input : expression.inputs) hash = (hash ^ address_of(input)) * 0x9E3779B97F4A7C15U;
  return hash >> 32U;
}

Node* Knowledge::find(const Expression& expression) const {
  if (!options().value_numbering) return nullptr;
  const auto found = expressions_.find(expression);
  return found != expressions_.end() && found->second.since->dominates(block_) ? found->second.value : nullptr;
}

void Knowledge::remember(const Expression& expression, Node* value) { expressions_[expression] = {block_, value}; }

ReferenceType Knowledge::type_at(const Node* value, const Block* block) {
  ReferenceType type = value->reference;
  for_each_fact(value, Fact::Kind::kReferenceType, block, [&](const Fact& fact) { type = both(type, fact.type); });
  if (type.bound != nullptr) {
    const vm::Class* element = type.bound;
    while (element->is_array()) element = element->component;
    type.is_exact |= element->is_primitive() || element->is(vm::Access::kFinal);
  }
  return type;
}

void Knowledge::learn_type(Node* value, const ReferenceType& type) {
  if (value->is_known()) return;
  value->facts = graph_.arena.make<Fact>(Fact::Kind::kReferenceType, block_, type, nullptr, value->facts);
}

std::optional<bool> Knowledge::is_instance(const Node* value, const vm::Class& type) const {
  if (type.super == nullptr) return !type.is_primitive();
  const ReferenceType known = type_of(value);
  if (known.bound != nullptr && known.bound->is_subtype_of(type)) return true;
  // One bound cannot hold both a class and an interface, but the facts can.
  bool was_tested = false;
  for_each_fact(value, Fact::Kind::kReferenceType, block_,
                [&](const Fact& fact) { was_tested |= fact.type.bound == &type; });
  if (was_tested) return true;
  if (known.bound == nullptr) return std::nullopt;
  const bool are_unrelated = is_plain_class(*known.bound) && is_plain_class(type) && !type.is_subtype_of(*known.bound);
  return known.is_exact || are_unrelated ? std::optional(false) : std::nullopt;
}

void Knowledge::learn_relation(Fact::Kind kind, Node* value, const Node* other) {
  value->facts = graph_.arena.make<Fact>(kind, block_, ReferenceType{}, other, value->facts);
}

bool Knowledge::has_relation(Fact::Kind kind, const Node* value, FunctionRef<bool(const Node*)> accepts) const {
  bool found = false;
  for_each_fact(value, kind, block_, [&](const Fact& fact) { found = found || accepts(fact.other); });
  return found;
}

std::optional<bool> Knowledge::are_same(const Node* left, const Node* right) const {
  if (left->is_known() && right->is_known()) return left->object == right->object;
  if (right->is_const() && type_of(left).is_non_null) return false;
  return std::nullopt;
}

std::optional<bool> Knowledge::decide(Opcode code, Type type, const Node* left, const Node* right) const {
  if (code == Opcode::kIfClass) {
    const vm::Class& wanted = *pointer_to<vm::Class>(right->bits);
    const ReferenceType known = type_of(left);
    if (known.is_exact) return known.bound == &wanted;
    if (known.bound != nullptr && !wanted.is_subtype_of(*known.bound)) return false;
  } else if (!is_floating(type)) {
    if (left == right) return evaluate_branch(code, type, 0, 0);
    if (left->is_const() && right->is_const()) return evaluate_branch(code, type, left->bits, right->bits);
    if (const std::optional<bool> same = type == Type::kRef ? are_same(left, right) : std::nullopt) {
      return *same == (code == Opcode::kIfEq);
    }
  }
  const Node* outcome = find({code, type, 0, {left, right}});
  return outcome != nullptr ? std::optional(outcome == &outcomes_[1]) : std::nullopt;
}

void Knowledge::learn_outcome(const Node& branch, bool jumped) {
  Node* left = branch.inputs[0];
  Node* right = branch.inputs[1];
  remember({branch.code, branch.type, 0, {left, right}}, &outcomes_[jumped ? 1 : 0]);
  const auto holds = [&](Opcode code, Opcode opposite) { return branch.code == (jumped ? code : opposite); };
  if (branch.code == Opcode::kIfClass) {
    if (jumped) learn_type(left, {pointer_to<vm::Class>(right->bits), true, true});
  } else if (holds(Opcode::kIfNe, Opcode::kIfEq) && right->is_const(0)) {
    if (branch.type == Type::kRef) learn_type(left, {.is_non_null = true});
    if (left->code == Opcode::kInstanceOf && left->inputs[1]->is_const()) {
      learn_type(left->inputs[0], {pointer_to<vm::Class>(left->inputs[1]->bits), false, true});
    }
  } else if (branch.type == Type::kInt) {
    if (holds(Opcode::kIfLt, Opcode::kIfGe)) learn_relation(Fact::Kind::kBelow, left, right);
    if (holds(Opcode::kIfGt, Opcode::kIfLe)) learn_relation(Fact::Kind::kBelow, right, left);
  }
}

}  // namespace godwit::jit

#include "jit/builder/graph_writer.h"

#include <algorithm>

#include "jit/builder/folding.h"

namespace godwit::jit {
namespace {

/// Far above what the largest method needs with no inlining. Only loops with several entries can multiply up to it.
constexpr std::uint32_t kMostNodes = 300'000;

bool fits_type(Type value, Type wanted) {
  return value == wanted || value == Type::kBoolean || (value == Type::kByte && wanted == Type::kShort);
}

}  // namespace

GraphWriter::GraphWriter(Graph& target) : graph(target), knowledge(target) { start_block(nullptr, false); }

// Values.

Node* GraphWriter::object(vm::Object* object, gc::Slot* root) {
  if (object == nullptr) return constant(Type::kRef, 0);
  const auto found =
      std::ranges::find_if(graph.objects, [&](const Graph::KnownObject& each) { return each.handle.get() == object; });
  const auto number = static_cast<std::uint32_t>(found - graph.objects.begin());
  if (found == graph.objects.end()) graph.objects.push_back({vm::Handle(object), root});
  const Expression expression{Opcode::kLoadConstant, Type::kVoid, number, {}};
  if (Node* earlier = knowledge.find(expression)) return earlier;
  Node* node = add(Opcode::kLoadConstant, Type::kVoid);
  node->object = static_cast<int>(number);
  node->reference = {&vm::Class::of(object), true, true};
  knowledge.remember(expression, node);
  return node;
}

Node* GraphWriter::add(Opcode code, Type type, std::span<Node* const> inputs) {
  if (graph.node_count > kMostNodes) throw Bailout{"its graph is too large"};
  Node* node = graph.make_node(code, type, inputs);
  node->block = block_;
  node->position = position;
  block_->nodes.push_back(node);
  return node;
}

/// Returns null if it finds nothing simpler. `right` is null if there is one input.
Node* GraphWriter::simplify(Opcode code, Type type, Node* left, Node* right) {
  if (left->is_const() && (right == nullptr || right->is_const())) {
    const std::optional<Word> value = evaluate(code, type, left->bits, right != nullptr ? right->bits : 0);
    if (value) return constant(vm::result_type(code, type), *value);
  }
  if (code == Opcode::kFromInt && promoted(type) == Type::kInt && fits_type(left->result, type)) return left;
  if (code == Opcode::kFromLong && type == Type::kInt && left->code == Opcode::kFromInt) return left->inputs[0];
  if (right == nullptr || !right->is_const() || is_floating(type)) return nullptr;
  switch (code) {
    case Opcode::kAdd:
    case Opcode::kSub:
    case Opcode::kOr:
    case Opcode::kXor:
    case Opcode::kShl:
    case Opcode::kShr:
    case Opcode::kUshr: return right->bits == 0 ? left : nullptr;
    case Opcode::kAnd: return right->bits == 0 ? right : nullptr;
    case Opcode::kMul:
      if (!std::has_single_bit(right->bits)) return nullptr;
      return compute(Opcode::kShl, type, {left, constant(Type::kInt, std::countr_zero(right->bits))});
    default: return nullptr;
  }
}

Node* GraphWriter::compute(Opcode code, Type type, std::span<Node* const> inputs) {
  std::array<Node*, 3> in{};
  std::ranges::copy(inputs, in.begin());
  if (about(code).has(vm::Trait::kCommutes) && in[0]->is_const()) std::swap(in[0], in[1]);
  if (Node* simpler = simplify(code, type, in[0], in[1])) return simpler;
  const Expression expression{code, type, 0, {in[0], in[1], in[2]}};
  if (Node* earlier = knowledge.find(expression)) return earlier;
  Node* node = add(code, type, std::span(in).first(inputs.size()));
  node->cannot_overflow = code == Opcode::kAdd && type == Type::kInt && in[1]->is_const(1) &&
                          knowledge.has_relation(Fact::Kind::kBelow, in[0], [](const Node*) { return true; });
  knowledge.remember(expression, node);
  return node;
}

// Control.

std::vector<Edge> GraphWriter::end_block(std::uint32_t successor_count) {
  std::vector<Edge> edges;
  edges.reserve(successor_count);
  for (std::uint32_t i = 0; i < successor_count; ++i) edges.push_back({block_, i, {}, memory_, block_->is_cold});
  std::exchange(block_, nullptr)->successors.resize(successor_count);
  return edges;
}

Edge GraphWriter::end_with_goto(std::vector<Node*> values) {
  add(Opcode::kGoto, Type::kVoid);
  Edge edge = end_block(1).front();
  edge.values = std::move(values);
  return edge;
}

void GraphWriter::start_block(Block* dominator, bool is_cold) {
  graph.poll();
  block_ = &graph.blocks.emplace_back();
  block_->id = graph.blocks.size() - 1;
  block_->is_cold = is_cold;
  if (dominator != nullptr) block_->set_dominator(dominator);
  knowledge.move_to(block_);
  fresh_object_ = nullptr;
}

void GraphWriter::connect(const Edge& edge, Block& target) {
  edge.from->successors[edge.successor] = {&target, static_cast<std::uint32_t>(target.predecessors.size())};
  target.predecessors.push_back(edge.from);
}

void GraphWriter::join(std::span<const Edge> edges) {
  const Edge& first = edges.front();
  const Node& exit = *first.from->nodes.back();
  memory_ = first.memory;
  if (edges.size() == 1 && exit.code == Opcode::kGoto && first.from == &graph.blocks.back()) {
    block_ = first.from;  // Nothing has come between, so that block simply goes on.
    block_->nodes.pop_back();
    block_->successors.clear();
    return;
  }
  Block* dominator = first.from;
  for (const Edge& edge : edges.subspan(1)) {
    dominator = Block::common_dominator(dominator, edge.from);
    for (std::size_t group = 0; group < memory_.size(); ++group) {
      if (edge.memory[group] != memory_[group]) note_store(group);
    }
  }
  start_block(dominator, std::ranges::all_of(edges, [](const Edge& edge) { return edge.is_cold; }));
  for (const Edge& edge : edges) connect(edge, *block_);
  if (edges.size() == 1 && exit.inputs.size() == 2) knowledge.learn_outcome(exit, first.successor == 0);
}

Node* GraphWriter::merged(std::span<const Edge> edges, std::size_t place, ValueKind kind) {
  Node* first = edges.front().values[place];
  if (std::ranges::all_of(edges, [&](const Edge& edge) { return edge.values[place] == first; })) return first;
  std::vector<Node*> inputs;
  inputs.reserve(edges.size());
  for (const Edge& edge : edges) inputs.push_back(edge.values[place]);
  Node* phi = graph.make_phi(*block_, kind, inputs);
  if (kind != ValueKind::kReference) return phi;

  std::optional<ReferenceType> common;
  bool is_non_null = true;
  for (const Edge& edge : edges) {
    const ReferenceType type = Knowledge::type_at(edge.values[place], edge.from);
    is_non_null &= type.is_non_null;
    if (edge.values[place]->is_const()) continue;  // Null is of every type.
    common = !common || common->bound == type.bound
                 ? ReferenceType{type.bound, type.is_exact && (!common || common->is_exact)}
                 : ReferenceType{};
  }
  phi->reference = {common->bound, common->is_exact, is_non_null};
  return phi;
}

void GraphWriter::open_loop(const Edge& entry, Block* dominator) {
  start_block(dominator, entry.is_cold);
  connect(entry, *block_);
  memory_ = entry.memory;
}

Node* GraphWriter::add_loop_phi(Node* first_value, ValueKind kind) {
  return graph.make_phi(*block_, kind, std::span(&first_value, 1));
}

void GraphWriter::close_loop(Block& header, std::span<const Edge> back_edges, std::span<const vm::Slot> places) {
  for (const Edge& edge : back_edges) connect(edge, header);
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<Node*> inputs{header.phis[i]->inputs.front()};
    for (const Edge& edge : back_edges) inputs.push_back(edge.values[places[i]]);
    header.phis[i]->inputs = graph.arena.copy(inputs);
  }
  if (!back_edges.empty()) header.loop_end = graph.blocks.back().id;
}

}  // namespace godwit::jit

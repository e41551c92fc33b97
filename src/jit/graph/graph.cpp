#include "jit/graph/graph.h"

#include <set>
#include <utility>

#include "vm/classes/unloading/unloading.h"

namespace godwit::jit {

void Block::set_dominator(Block* parent) {
  dominator_ = parent;
  depth_ = parent->depth_ + 1;
  const Block* far = parent->shortcut_;
  shortcut_ = parent->depth_ - far->depth_ == far->depth_ - far->shortcut_->depth_ ? far->shortcut_ : parent;
}

const Block* Block::ancestor_at(std::uint32_t depth) const {
  const Block* block = this;
  while (block->depth_ > depth) block = block->shortcut_->depth_ >= depth ? block->shortcut_ : block->dominator_;
  return block;
}

bool Block::dominates(const Block* other) const { return other->ancestor_at(depth_) == this; }

Block* Block::common_dominator(Block* first, Block* second) {
  if (first->depth_ > second->depth_) std::swap(first, second);
  while (!first->dominates(second)) first = first->dominator_;
  return first;
}

Node* Graph::make_node(Opcode code, Type type, std::span<Node* const> inputs) {
  Node* node = arena.make<Node>();
  node->code = code;
  node->type = type;
  node->result = about(code).result == "T" ? type : vm::result_type(code, type);
  node->id = node_count++;
  node->inputs = arena.copy(inputs);
  return node;
}

Node* Graph::make_phi(Block& block, ValueKind kind, std::span<Node* const> inputs) {
  Node* phi = make_node(Opcode::kPhi, widest_type(kind), inputs);
  phi->block = &block;
  block.phis.push_back(phi);
  return phi;
}

Node* Graph::constant(Type type, Word bits) {
  const ValueKind kind = vm::kind_of(type);
  Node*& node = constants_[std::to_underlying(kind)][bits];
  if (node == nullptr) {
    node = make_node(Opcode::kConst, widest_type(kind), {});
    node->bits = bits;
  }
  return node;
}

gc::Slot* Graph::root_of(const Node* node) const { return objects[node->object].root; }

vm::Class* Graph::profiled_class(Address recorded) {
  vm::Class* type = vm::revive(recorded);
  if (type != nullptr && type->is_mortal()) objects.push_back({type->hold()});
  return type;
}

void Graph::root_everything(vm::OwnedRoots& roots) {
  for (KnownObject& known : objects) {
    if (known.root == nullptr) known.root = roots.add(known.handle.get());
  }
  std::set<const vm::Class*> holders;
  for (const vm::Scope& scope : scopes) {
    const vm::Class* holder = scope.body->method->holder;
    if (holder->is_mortal() && holders.insert(holder).second) roots.add(holder->mirror());
  }
}

void Graph::poll() const {
  if (may_poll) vm::Thread::current().poll();
}

}  // namespace godwit::jit

#include "jit/graph/cleanup.h"

#include <algorithm>

#include "base/options.h"
#include "jit/graph/escape_analysis.h"
#include "vm/probes/probe.h"

namespace godwit::jit {
namespace {

Node* resolved(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

/// The one value, other than itself, that a phi merges. Null if there are more.
Node* only_input(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    input = resolved(input);
    if (input == phi || input == only) continue;
    if (only != nullptr) return nullptr;
    only = input;
  }
  return only;
}

/// A loop gets a phi for each slot that it assigns, even on a path that was not compiled.
void replace_trivial_phis(Graph& graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (Block& block : graph.blocks) {
      for (Node* phi : block.phis) {
        if (phi->replacement != nullptr) continue;
        phi->replacement = only_input(phi);
        changed |= phi->replacement != nullptr;
      }
    }
  }
}

/// Proves by induction that an int is never negative.
class SignProof {
 public:
  bool is_non_negative(Node* node) {
    node = resolved(node);
    if (std::ranges::contains(assumed_, node)) return true;
    if (--steps_left_ < 0) return false;
    if (node->result == Type::kBoolean || node->result == Type::kChar) return true;
    const std::span<Node*> inputs = node->inputs;
    switch (node->code) {
      case Opcode::kConst: return static_cast<std::int32_t>(node->bits) >= 0;
      case Opcode::kArrayLength: return true;
      case Opcode::kAdd: return node->cannot_overflow && is_non_negative(inputs[0]);
      case Opcode::kShr: return is_non_negative(inputs[0]);
      case Opcode::kUshr: return inputs[1]->is_const() && inputs[1]->bits % 32 != 0;
      case Opcode::kAnd: return is_non_negative(inputs[1]);
      case Opcode::kPhi:
        assumed_.push_back(node);
        return std::ranges::all_of(inputs, [&](Node* input) { return is_non_negative(input); });
      default: return false;
    }
  }

 private:
  std::vector<const Node*> assumed_;
  int steps_left_ = 32;
};

bool drop_range_checks(Graph& graph) {
  bool dropped = false;
  for (Block& block : graph.blocks) {
    for (Node* node : block.nodes) {
      if (!node->index_is_below_length || !SignProof().is_non_negative(node->inputs[1])) continue;
      node->drop(Check::kRange);
      dropped = true;
      if (node->can_fault()) continue;
      node->state = nullptr;
      node->snapshots = {};
    }
  }
  return dropped;
}

bool has_effect(const Node& node) {
  if (node.can_fault()) return true;
  switch (node.code) {
    case Opcode::kParameter:
    case Opcode::kLoadConstant:
    case Opcode::kLoadAppendix:
    case Opcode::kGetField:
    case Opcode::kGetStatic:
    case Opcode::kArrayLoad:
    case Opcode::kThreadField:
    case Opcode::kBarrier: return false;
    case Opcode::kNew: return !node.reference.is_exact;
    default: return !node.has(vm::Trait::kPure);
  }
}

/// A method that calls no other cannot overflow the stack or hold up a safepoint, but for its loops, which poll.
bool makes_calls(const Graph& graph) {
  return std::ranges::any_of(graph.blocks, [](const Block& block) {
    return std::ranges::any_of(block.nodes, [](const Node* node) { return node->is_call(); });
  });
}

void drop_dead_nodes(Graph& graph) {
  std::vector<Node*> unvisited;
  const auto keep = [&](Node* node) {
    if (!std::exchange(node->is_live, true)) unvisited.push_back(node);
  };
  for (Block& block : graph.blocks) {
    for (const std::vector<Node*>* nodes : {&block.phis, &block.nodes}) {
      for (Node* node : *nodes) node->is_live = false;
    }
  }
  // Under a debugger, Enter is where a stepping thread leaves for the interpreter.
  const bool keeps_enter = makes_calls(graph) || vm::keeps_local_variables();
  for (Block& block : graph.blocks) {
    for (Node* node : block.nodes) {
      if (has_effect(*node) && (keeps_enter || node->code != Opcode::kEnter)) keep(node);
    }
  }
  while (!unvisited.empty()) {
    Node* node = unvisited.back();
    unvisited.pop_back();
    for (Node*& input : node->inputs) keep(input = resolved(input));
    for_each_named_value(*node, [](Node*& value) { value = resolved(value); });
    for_each_state_value(*node, keep);
  }
  for (Block& block : graph.blocks) {
    for (std::vector<Node*>* nodes : {&block.phis, &block.nodes})
      std::erase_if(*nodes, [](Node* node) { return !node->is_live; });
  }
}

/// Cold blocks go last. That also lets the hot path be the one that chooses the registers where paths meet.
void lay_out(Graph& graph) {
  for (Block& block : graph.blocks) {
    const Opcode last = block.nodes.back()->code;
    if (block.id != 0 && (last == Opcode::kThrow || last == Opcode::kDeoptimize)) block.is_cold = true;
    graph.layout.push_back(&block);
  }
  std::ranges::stable_partition(graph.layout, [](const Block* block) { return !block->is_cold; });
}

}  // namespace

void clean_up(Graph& graph) {
  constexpr int kDeepestRemovedObject = 4;
  replace_trivial_phis(graph);
  drop_dead_nodes(graph);
  for (int depth = 0; options().escape_analysis && depth < kDeepestRemovedObject && remove_allocations(graph);
       ++depth) {
    replace_trivial_phis(graph);
    drop_dead_nodes(graph);
  }
  if (options().range_check_elimination && drop_range_checks(graph)) drop_dead_nodes(graph);
  lay_out(graph);
}

}  // namespace godwit::jit

#include "jit/graph/count_merging.h"

#include <algorithm>

#include "base/options.h"

namespace godwit::jit {
namespace {

using vm::CounterId;

/// Whether it may call, block or return. Any other node that has a state needs it only for an exit.
bool settles_counts(const Node& node) {
  switch (node.code) {
    case Opcode::kReturn:
    case Opcode::kReturnVoid: return true;
    case Opcode::kDeoptimize:
    case Opcode::kCheckNull:
    case Opcode::kCheckCast:
    case Opcode::kGetField:
    case Opcode::kPutField:
    case Opcode::kArrayLength:
    case Opcode::kArrayLoad:
    case Opcode::kArrayStore:
    case Opcode::kDiv:
    case Opcode::kRem: return false;
    default: return node.state != nullptr && !node.has(vm::Trait::kJumps);
  }
}

bool leads_to_a_join(const Block& block) {
  return std::ranges::any_of(block.successors,
                             [](const Block::Successor& next) { return next.block->predecessors.size() > 1; });
}

/// Returns what is still owed at its end.
CounterId merge_in_block(Graph& graph, Block& block, CounterId owed) {
  const std::vector<Node*> nodes = std::exchange(block.nodes, {});
  for (Node* node : nodes) {
    if (node->code == Opcode::kCount) {
      owed = vm::joint_counter(owed, static_cast<CounterId>(node->bits), options().counter_preset);
      continue;
    }
    if (owed != CounterId::kNone && (settles_counts(*node) || (node == nodes.back() && leads_to_a_join(block)))) {
      Node* count = block.nodes.emplace_back(graph.make_node(Opcode::kCount, Type::kVoid, {}));
      count->bits = static_cast<Word>(std::exchange(owed, CounterId::kNone));
      count->block = &block;
      count->position = node->position;
    }
    node->owed = owed;
    block.nodes.push_back(node);
  }
  return owed;
}

}  // namespace

void merge_counts(Graph& graph) {
  std::vector<CounterId> owed_at_start(graph.blocks.size());
  for (Block& block : graph.blocks) {
    const CounterId owed = merge_in_block(graph, block, owed_at_start[block.id]);
    for (const Block::Successor& next : block.successors) owed_at_start[next.block->id] = owed;
  }
}

}  // namespace godwit::jit

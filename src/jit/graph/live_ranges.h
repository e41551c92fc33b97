// Where each value is needed, in terms of the layout: all that the register allocator knows about the future.
#pragma once

#include <vector>

#include "jit/graph/graph.h"

namespace godwit::jit {

/// Counts the nodes in the layout.
using Step = std::uint32_t;

class LiveRanges {
 public:
  static constexpr Step kNever = UINT32_MAX;

  struct BlockInfo {
    Step first = 0;
    Step last = 0;
    /// Without its phis.
    std::vector<Node*> live_in;
    // For a loop's header. Cold blocks do not count.
    Step loop_last = 0;
    Step first_call_in_loop = kNever;
  };

  explicit LiveRanges(const Graph& graph);

  const BlockInfo& of(const Block& block) const { return blocks_[block.id]; }
  /// The values that nothing needs after this node, itself included if nothing uses it.
  std::span<Node* const> dying_at(const Node& node) const {
    return {deaths_.data() + values_[node.id].deaths_begin, deaths_.data() + values_[node.id].deaths_end};
  }
  /// The first step from `from` on that takes the value as an input. States do not count, as they need no register.
  Step next_use(const Node& value, Step from) const;
  /// After this step the value is live nowhere in the layout.
  Step end_of(const Node& value) const { return values_[value.id].end; }
  /// A phi or a call that takes the value, and so has a say in which register it should get.
  const Node* consumer_of(const Node& value) const { return values_[value.id].consumer; }

 private:
  struct ValueInfo {
    std::vector<Step> uses;
    std::vector<Block*> using_blocks;  // Other than its own.
    const Node* consumer = nullptr;
    Step end = 0;
    std::uint32_t deaths_begin = 0;
    std::uint32_t deaths_end = 0;
  };

  void find_uses(Block& block);
  void find_live_blocks(Node* value, std::vector<const Node*>& newest_live_in);
  void find_deaths(const Block& block, std::vector<const Block*>& live_in_block);
  void measure_loop(const Graph& graph, std::size_t header);

  std::vector<BlockInfo> blocks_;
  std::vector<ValueInfo> values_;
  std::vector<Node*> shared_values_;
  std::vector<Node*> deaths_;
  Step step_ = 0;
};

/// Visits the inputs that the successors' phis take from this block.
template <typename Visit>
void for_each_phi_input(const Block& block, Visit visit) {
  for (const Block::Successor& successor : block.successors) {
    for (Node* phi : successor.block->phis) visit(phi, phi->inputs[successor.phi_input]);
  }
}

}  // namespace godwit::jit

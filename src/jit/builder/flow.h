// The blocks and loops of one method's register code, in the order in which the builder reads them.
#pragma once

#include <vector>

#include "vm/code/register_code.h"

namespace godwit::jit {

/// Only a jump to a loop's header leads to an earlier block, and the blocks of a loop stand together.
class Flow {
 public:
  struct FlowBlock {
    vm::OpIndex begin = 0;
    vm::OpIndex end = 0;
    /// The header of the innermost loop that it is in, or -1.
    int loop = -1;
    /// For a header: just past the loop's last block.
    int loop_end = 0;
  };

  explicit Flow(const vm::RegisterCode& code);

  int size() const { return static_cast<int>(blocks_.size()); }
  const FlowBlock& operator[](int block) const { return blocks_[block]; }
  int block_of(vm::OpIndex op) const { return block_of_[op]; }
  bool is_header(int block) const { return blocks_[block].loop_end != 0; }

  /// False if some loop can be entered other than at its header. Each loop is then taken to run to the last block.
  bool is_reducible() const { return is_reducible_; }
  bool leaves_loop(vm::OpIndex from, vm::OpIndex to) const;
  std::vector<bool> slots_assigned_in(int header) const;
  /// The loop's operations, or 0 if it holds another loop.
  std::size_t size_if_innermost(int header) const;

 private:
  using Edges = std::vector<std::vector<int>>;

  void find_blocks();
  Edges find_successors() const;
  bool find_loops(const std::vector<int>& order, const Edges& successors);
  void reorder(const std::vector<int>& order);

  const vm::RegisterCode& code_;
  std::vector<FlowBlock> blocks_;
  std::vector<int> block_of_;
  std::vector<int> outer_loop_;  // Of each header, until the blocks are in order.
  bool is_reducible_ = true;
};

}  // namespace godwit::jit

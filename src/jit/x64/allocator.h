// The register allocator. It runs together with the templates, in one pass over the layout, and answers as they ask.
//
// A value is in a register, in its spill slot, or in both. When no register is free it takes the one whose value is
// needed latest. The first edge into a block decides where that block's values are, and every other edge moves its
// values to match. For a loop's header it looks ahead, and gives the registers to what the loop uses.
#pragma once

#include <optional>
#include <queue>

#include "jit/graph/live_ranges.h"
#include "jit/x64/moves.h"

namespace godwit::jit {

class Allocator {
 public:
  Allocator(codegen::Assembler& assembler, const Graph& graph);

  void start_block(const Block& block);
  void start_node(const Node& node);
  /// Frees what the node was the last to need, and makes its result live.
  void finish_node();

  // For the current node. Registers that these give are not taken away again before it is finished.

  /// A constant is loaded into a register of its own.
  Register in_register(const Node* value);
  /// Where it is now: a register, memory or an immediate.
  codegen::Operand operand(const Node* value) const;
  /// The same, and a register stays its own.
  codegen::Operand hold(const Node* value);
  /// `may_share` allows the register of an input that nothing needs afterwards.
  Register result(bool may_share);
  Register result_from(const Node* value);
  /// Whether nothing needs the value once the node has read it.
  bool ends_here(const Node* value) const;
  /// Whether anything needs the node's result.
  bool has_used_result() const { return node_->result != Type::kVoid && !ends_here(node_); }
  void define_parameter();

  /// Before a call: puts every value that outlives it into memory.
  void spill_for_call();
  /// After the arguments are moved: nothing is in a register any more. A routine leaves some, here and above.
  void forget_registers();

  /// What must happen on the way to a successor of the current block.
  ParallelMoves moves_to(const Block::Successor& successor);

  // For safepoints.
  vm::Location location_of(const Node* value) const;
  void for_each_reference(FunctionRef<void(vm::Location)> visit) const;
  std::uint32_t frame_bytes() const { return slot_count_ * kWordSize; }

 private:
  struct Place {
    Register reg = kNoRegister;
    bool in_memory = false;
  };

  struct Value {
    Place place;
    int slot = -1;
    int live_index = -1;
    Step in_state_at = 0;
  };

  using Entry = std::vector<std::pair<const Node*, Place>>;
  using RegisterSet = std::uint32_t;

  void make_live(const Node* value, Place place);
  void release(const Node* value);
  void assign(const Node* value, Register reg);
  void spill(const Node* value);
  void assign_slot(const Node* value);
  codegen::Mem slot_of(const Node* value) const;
  Register take_register(ValueKind kind, Register preferred = kNoRegister);
  bool survives_call(Register reg) const;
  Register preferred_register(const Node* value) const;
  Step distance_to_use(const Node* value) const;
  Entry plan_join(const Block::Successor& successor) const;
  Entry plan_loop(const Block::Successor& successor) const;

  codegen::Assembler& as_;
  LiveRanges ranges_;
  std::vector<Value> values_;
  std::vector<std::optional<Entry>> entries_;  // For each block.

  std::vector<const Node*> live_;
  std::array<const Node*, kRegisterCount> holders_{};
  /// The loops around the current block, outermost first.
  std::vector<const LiveRanges::BlockInfo*> loops_;

  const Node* node_ = nullptr;
  Step step_ = 0;
  RegisterSet held_ = 0;
  Register result_ = kNoRegister;

  std::uint32_t slot_count_ = 0;
  /// Each slot in use, with the step after which it is free.
  std::priority_queue<std::pair<Step, int>, std::vector<std::pair<Step, int>>, std::greater<>> slots_;
};

}  // namespace godwit::jit

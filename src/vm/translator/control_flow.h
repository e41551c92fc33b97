// The translator's blocks: which are reachable, in what order they are written, and where jumps and handlers lead.
//
// A subroutine is copied for each `jsr` that calls it, so a block is a bytecode index together with the chain of
// subroutine calls that it runs in. Code without subroutines has only the empty chain, which is number 0.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "vm/translator/probe_writer.h"

namespace godwit::vm {

class ControlFlow {
 public:
  ControlFlow(const Code& code, CodeWriter& writer, OperandStack& stack, ProbeWriter& probes);

  /// Starts a block that is reachable and not yet written, and returns its first instruction.
  std::optional<Bci> start_next_block();
  /// Whether the block that is being written must end before this instruction.
  bool starts_block(Bci bci) const { return (marks_[bci] & kStart) != 0; }

  // The stack is settled for all of these.

  /// Makes the jump just written lead to `target`.
  void jump_to(Bci target);
  /// Ends the block with control going to `target`, which is written next if that saves a Goto.
  void go_on_at(Bci target);
  void call_subroutine(const Instruction& jsr);
  void note_return_address(int subroutine, Slot slot) { returns_[slot] = subroutines_[subroutine].jsr.operand; }
  void return_from_subroutine(Slot slot);

  /// Writes the distances of jumps, and the handlers.
  void finish();

 private:
  enum Mark : std::uint8_t { kStart = 1, kLoop = 2 };

  struct Key {
    int subroutine;
    Bci bci;
    /// A handler is entered through a block of its own, which holds the Catch.
    bool is_code = true;

    auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr, *-bool-conversion): false alarms.
  };

  /// The entry of the subroutine whose return address was last stored in each slot. Wherever verified code reads one,
  /// all paths agree on it.
  using ReturnAddresses = std::map<Slot, Bci>;

  struct Block {
    std::vector<Operand> stack;
    ReturnAddresses returns;
    std::optional<OpIndex> start;
  };

  struct Subroutine {
    int caller;
    Instruction jsr;
  };

  /// A run of operations that one of the method's handlers covers.
  struct Coverage {
    OpIndex start;
    OpIndex end;
    const Block* target;
  };

  /// A branch or a case that jumps back, and so goes by way of a Count.
  struct Detour {
    OpIndex jump;
    Key target;
  };

  bool is_behind(Bci target) const { return block_bci_ && target <= *block_bci_; }
  void mark_blocks();
  void mark(Bci bci, std::uint8_t marks);
  Block& reach(const Key& key);
  void add_jump(const Key& key);
  void go_on(const Key& key);
  void cover_finished_block();

  const Code& code_;
  CodeWriter& writer_;
  OperandStack& stack_;
  ProbeWriter& probes_;
  std::vector<std::uint8_t> marks_;
  std::map<Key, Block> blocks_;
  std::set<Key> waiting_;
  std::optional<Key> follower_;
  std::vector<std::pair<OpIndex, const Block*>> jumps_;
  std::vector<Detour> detours_;
  std::vector<Subroutine> subroutines_{1};
  std::vector<std::vector<Coverage>> coverage_;  // For each handler.

  // The block that is being written.
  int subroutine_ = 0;
  ReturnAddresses returns_;
  std::optional<Bci> block_bci_;
  OpIndex block_start_ = 0;
};

}  // namespace godwit::vm

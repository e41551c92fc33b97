// The compiler's form of a method: register code's operations in static single assignment, in a graph of blocks.
//
// It differs from register code in three ways. Inputs are nodes and not slots. What an operation links to is its last
// input: a constant if the site is linked, or else a Link. And there are no exception edges: handlers run in the
// interpreter, so a node that can throw only needs a FrameState.
#pragma once

#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "base/arena.h"
#include "base/hash_map.h"
#include "codegen/vm_calls.h"
#include "vm/classes/class.h"
#include "vm/code/compiled/compiled_code.h"

namespace godwit::jit {

using codegen::Check;
using vm::Opcode;
using vm::OpIndex;
using vm::Type;
using vm::ValueKind;

constexpr Type widest_type(ValueKind kind) {
  return std::array{Type::kLong, Type::kDouble, Type::kRef}[std::to_underlying(kind)];
}

struct Block;
struct Fact;
struct Node;

/// Thrown to give up on a method, which then stays in the interpreter.
struct Bailout {
  std::string_view reason;
  bool may_retry = false;
};

/// What the interpreter's frames would hold at some point.
struct FrameState {
  struct Entry {
    vm::Slot slot;
    Node* value;
  };

  vm::Position position;
  const FrameState* caller;
  std::span<Entry> entries;
};

/// The contents, at one node, of an object whose allocation was removed.
struct Snapshot {
  struct Part {
    std::uint32_t offset;
    Type type;
    Node* value;
  };

  const Node* object;
  std::span<Part> parts;
};

/// What is known about a reference.
struct ReferenceType {
  vm::Class* bound = nullptr;  // Unless it is null, it is an instance of this.
  bool is_exact = false;
  bool is_non_null = false;
};

struct Node {
  static constexpr int kNoObject = -1;

  Opcode code;
  Type type;
  /// kVoid if there is no result. A narrow type says that the value fits it.
  Type result;
  std::uint8_t checks;
  std::uint32_t id;
  std::span<Node*> inputs;
  /// A Const's bits, a Parameter's number, the immediate of a Switch or a Count, or a Link's Site.
  Word bits;
  /// Null for a Const, which belongs to no block and is made where it is used.
  Block* block;
  vm::Position position;
  const FrameState* state;
  /// Of the removed objects that the state names, directly or through each other.
  std::span<Snapshot> snapshots;
  /// A branch that has a state is a guard: it has no successors, and leaves for the interpreter on this outcome.
  bool exits_if;

  // What the builder knows.
  ReferenceType reference;
  /// For a LoadConstant whose object is known: its number in `Graph::objects`.
  int object = kNoObject;
  /// How many levels of this constant array are @Stable.
  std::uint8_t stable_depth;
  bool cannot_overflow;
  bool index_is_below_length;
  const Fact* facts;

  // For the passes that follow.
  bool is_live;
  /// An allocation that is no longer made. Only states name it.
  bool is_removed;
  Node* replacement;
  /// What its exit has to count: see count_merging.h.
  vm::CounterId owed;

  bool has(vm::Trait trait) const { return about(code).has(trait); }
  ValueKind kind() const { return vm::kind_of(result); }
  bool is_const() const { return code == Opcode::kConst; }
  bool is_const(Word value) const { return is_const() && bits == value; }
  /// Whether a FrameState can name it without keeping it in a register or a slot.
  bool is_known() const { return is_const() || object != kNoObject; }
  bool is_call() const { return has(vm::Trait::kCalls) || code == Opcode::kNewMultiArray; }

  static std::uint8_t bit_of(Check check) { return 1U << static_cast<unsigned>(check); }
  bool needs(Check check) const { return (checks & bit_of(check)) != 0; }
  void require(Check check) { checks |= bit_of(check); }
  void drop(Check check) { checks &= ~bit_of(check); }
  bool can_fault() const {
    return code != Opcode::kInstanceOf && (checks & ((1U << codegen::kThrowingChecks) - 1)) != 0;
  }
};

struct Block {
  struct Successor {
    Block* block;
    /// Which input of that block's phis comes along this edge.
    std::uint32_t phi_input;
  };

  /// In the order in which blocks were made. Only loops lead to a lower one.
  std::uint32_t id = 0;
  std::vector<Node*> phis;
  std::vector<Node*> nodes;  // The last one ends the block.
  std::vector<Block*> predecessors;
  /// For a branch, the one that it jumps to comes first.
  std::vector<Successor> successors;
  /// If this is a loop's header, the id of the loop's last block. Otherwise 0.
  std::uint32_t loop_end = 0;
  bool is_cold = false;

  void set_dominator(Block* parent);
  bool dominates(const Block* other) const;
  static Block* common_dominator(Block* first, Block* second);

 private:
  const Block* ancestor_at(std::uint32_t depth) const;

  Block* dominator_ = nullptr;
  /// A far ancestor, chosen so that any other is reached in a logarithmic number of steps.
  const Block* shortcut_ = this;
  std::uint32_t depth_ = 0;
};

struct Graph {
  struct KnownObject {
    vm::Handle handle;
    gc::Slot* root = nullptr;  // A class's, or from `root_everything` on the code's own.
  };

  Arena arena;
  std::deque<Block> blocks;
  /// The order in which code is written. Each block but the first comes after one of its predecessors.
  std::vector<Block*> layout;
  std::uint32_t node_count = 0;
  std::vector<vm::Scope> scopes;
  std::vector<KnownObject> objects;
  /// The methods that the code takes to have no override.
  std::vector<vm::Method*> assumed_final;
  /// Whether the compiling thread may stop at a safepoint between blocks.
  bool may_poll = false;

  Node* make_node(Opcode code, Type type, std::span<Node* const> inputs);
  Node* make_phi(Block& block, ValueKind kind, std::span<Node* const> inputs);
  Node* constant(Type type, Word bits);
  vm::Object* object_of(const Node* node) const { return objects[node->object].handle.get(); }
  gc::Slot* root_of(const Node* node) const;
  /// The class that a profile names, or null if it has been unloaded. The only way to read one from a profile.
  vm::Class* profiled_class(Address recorded);
  /// Makes the code hold every object and class from which anything in it may have been derived.
  void root_everything(vm::OwnedRoots& roots);
  void poll() const;

 private:
  std::array<HashMap<Word, Node*, WordHash>, 3> constants_;  // By their kind.
};

/// Visits each value of a state and of its callers', innermost first.
template <typename Visit>
void for_each_entry(const FrameState* state, Visit visit) {
  for (; state != nullptr; state = state->caller) {
    for (FrameState::Entry& entry : state->entries) visit(*state, entry);
  }
}

/// Visits each place in a node's state and snapshots that names a value.
template <typename Visit>
void for_each_named_value(const Node& node, Visit visit) {
  for_each_entry(node.state, [&](const FrameState& /*state*/, FrameState::Entry& entry) { visit(entry.value); });
  for (const Snapshot& snapshot : node.snapshots) {
    for (Snapshot::Part& part : snapshot.parts) visit(part.value);
  }
}

/// Visits each node whose value must be at hand for this one's state.
template <typename Visit>
void for_each_state_value(const Node& node, Visit visit) {
  for_each_named_value(node, [&](Node* value) {
    if (!value->is_known() && !value->is_removed) visit(value);
  });
}

}  // namespace godwit::jit

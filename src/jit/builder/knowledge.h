// What the builder has learnt about values on the way to the block that it is writing.
//
// Nothing is ever unlearnt. Each fact remembers the block where it became true, and counts wherever that block
// dominates. What is known about memory is tied to a version of it, which every store replaces.
#pragma once

#include <array>
#include <optional>

#include "base/hash_map.h"
#include "jit/graph/graph.h"

namespace godwit::jit {

struct Fact {
  enum class Kind : std::uint8_t {
    kReferenceType,
    kBelow,    // The int is less than `other`.
    kIndexOf,  // The int is a valid index of the array `other`.
  };

  Kind kind;
  const Block* since;
  ReferenceType type;
  const Node* other;
  const Fact* older;
};

/// A version for each of a few groups of fields and array types. Places in different groups never overlap.
using MemoryState = std::array<std::uint32_t, 32>;

std::size_t memory_group_of(Type array_element);
std::size_t memory_group_of(const vm::Field& field);

/// An operation on certain values: two with the same key give the same result.
struct Expression {
  Opcode code;
  Type type;
  std::uint32_t version;  // Of the memory that it reads.
  std::array<const Node*, 3> inputs;

  bool operator==(const Expression&) const = default;
};

class Knowledge {
 public:
  explicit Knowledge(Graph& graph) : graph_(graph) {}

  /// Questions and lessons are about the end of this block.
  void move_to(const Block* block) { block_ = block; }

  Node* find(const Expression& expression) const;
  void remember(const Expression& expression, Node* value);

  ReferenceType type_of(const Node* value) const { return type_at(value, block_); }
  static ReferenceType type_at(const Node* value, const Block* block);
  void learn_type(Node* value, const ReferenceType& type);
  /// Whether the value, if it is not null, is an instance of `type`.
  std::optional<bool> is_instance(const Node* value, const vm::Class& type) const;

  void learn_relation(Fact::Kind kind, Node* value, const Node* other);
  bool has_relation(Fact::Kind kind, const Node* value, FunctionRef<bool(const Node* other)> accepts) const;

  /// Whether a branch with these inputs jumps.
  std::optional<bool> decide(Opcode code, Type type, const Node* left, const Node* right) const;
  void learn_outcome(const Node& branch, bool jumped);

 private:
  struct ExpressionHash {
    std::size_t operator()(const Expression& expression) const;
  };

  struct Known {
    const Block* since;
    Node* value;
  };

  std::optional<bool> are_same(const Node* left, const Node* right) const;

  Graph& graph_;
  const Block* block_ = nullptr;
  HashMap<Expression, Known, ExpressionHash> expressions_;
  /// Stand for the outcomes of branches among the expressions.
  std::array<Node, 2> outcomes_{};
};

}  // namespace godwit::jit

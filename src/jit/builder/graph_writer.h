// Adds nodes and blocks to a graph, simplifying as it goes. It knows nothing of register code or of inlining.
#pragma once

#include <initializer_list>

#include "jit/builder/knowledge.h"

namespace godwit::jit {

/// A way out of a block that has no target yet.
struct Edge {
  Block* from;
  std::uint32_t successor;
  /// What the target starts with. The reader decides what the places mean.
  std::vector<Node*> values;
  MemoryState memory;
  bool is_cold;
};

class GraphWriter {
 public:
  using Inputs = std::initializer_list<Node*>;

  Graph& graph;
  Knowledge knowledge;
  /// Given to each new node.
  vm::Position position{};

  /// Starts the entry block.
  explicit GraphWriter(Graph& target);

  /// False after a block has been left, until another is started.
  bool is_reachable() const { return block_ != nullptr; }
  Block* block() const { return block_; }

  // Values.

  Node* constant(Type type, Word bits) { return graph.constant(type, bits); }
  Node* address(const void* pointer) { return constant(Type::kLong, address_of(pointer)); }
  Node* object(vm::Object* object, gc::Slot* root = nullptr);
  Node* add(Opcode code, Type type, std::span<Node* const> inputs);
  Node* add(Opcode code, Type type, Inputs inputs = {}) {
    return add(code, type, std::span(inputs.begin(), inputs.size()));
  }
  /// For an operation with no effect: gives a constant or an earlier node where it can.
  Node* compute(Opcode code, Type type, std::span<Node* const> inputs);
  Node* compute(Opcode code, Type type, Inputs inputs) {
    return compute(code, type, std::span(inputs.begin(), inputs.size()));
  }

  // Memory.

  const MemoryState& memory() const { return memory_; }
  void note_store(std::size_t group) { memory_[group] = ++newest_version_; }
  void forget_memory() { memory_.fill(++newest_version_); }
  /// An instance that was allocated since the last safepoint, or null.
  Node* fresh_object() const { return fresh_object_; }
  void note_safepoint(Node* allocated = nullptr) { fresh_object_ = allocated; }

  // Control.

  /// The newest node ends the block. Returns the edges, with no values.
  std::vector<Edge> end_block(std::uint32_t successor_count);
  Edge end_with_goto(std::vector<Node*> values);

  /// Starts the block where the edges meet.
  void join(std::span<const Edge> edges);
  /// In the block just started: the value that the edges have at this place.
  Node* merged(std::span<const Edge> edges, std::size_t place, ValueKind kind);

  /// Starts a loop's header. The edge comes from a Goto.
  void open_loop(const Edge& entry, Block* dominator);
  Node* add_loop_phi(Node* first_value, ValueKind kind);
  /// `places` has the place in the edges' values for each of the header's phis.
  void close_loop(Block& header, std::span<const Edge> back_edges, std::span<const vm::Slot> places);

 private:
  Node* simplify(Opcode code, Type type, Node* left, Node* right);
  void start_block(Block* dominator, bool is_cold);
  static void connect(const Edge& edge, Block& target);

  Block* block_ = nullptr;
  MemoryState memory_{};
  std::uint32_t newest_version_ = 0;
  Node* fresh_object_ = nullptr;
};

}  // namespace godwit::jit

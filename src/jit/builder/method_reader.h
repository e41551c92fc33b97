// Reads one method, compiled or inlined, into the graph. Its parts are in read_control.cpp, read_data.cpp and
// read_calls.cpp.
#pragma once

#include <bitset>
#include <map>

#include "jit/builder/builder.h"
#include "jit/builder/flow.h"
#include "jit/builder/graph_writer.h"
#include "vm/code/routines.h"

namespace godwit::jit {

using MemoryGroups = std::bitset<std::tuple_size_v<MemoryState>>;

/// What outlives an attempt to build the graph.
struct Analyses {
  std::map<const vm::Body*, Flow> flows;
  /// A loop is taken to store only where its first iteration did. If it does more, that is noted here under its first
  /// operation, and the attempt is given up by throwing WrongGuess.
  std::map<const vm::Op*, MemoryGroups> loop_stores;
  bool guesses_loop_stores = true;
};

struct WrongGuess {};

/// What all the readers of one attempt share.
struct Reading {
  const BuildRequest& request;
  Analyses& analyses;
  GraphWriter writer;
  int open_loops = 0;
  bool is_peeling = false;
  std::vector<FrameState::Entry> entries{};  // Scratch.
};

/// The keys of a switch from `first` up to the next range's, which all go the same way.
struct CaseRange {
  std::int32_t first;
  std::optional<OpIndex> target;  // None if it is left out.
  std::uint64_t taken;
};

class MethodReader {
 public:
  MethodReader(Reading& reading, vm::Body& body, MethodReader* caller);

  /// The two ways to read. The second gives an edge for each return, whose one value is the result.
  void read_as_root();
  std::vector<Edge> read_inlined(std::span<Node* const> arguments);

 private:
  // Control flow.
  void read_blocks(int begin, int end);
  void read_block(int block);
  void read_operations(int block);
  void read_loop(int header);
  void read_whole_loop(int header, MemoryGroups stores, bool is_guess);
  void enter(int block);
  void jump(Edge edge, OpIndex target);
  void go_to(OpIndex target) { jump(writer_.end_with_goto(slots_), target); }
  void read_branch();
  void read_switch();
  void search_cases(std::span<const CaseRange> ranges, std::vector<Edge>& unseen);
  void take_case(Edge edge, const CaseRange& range, std::vector<Edge>& unseen);
  void read_return();
  void add_guard(Opcode code, Type type, Node* left, Node* right, bool exits_if);
  void leave_for_interpreter();

  // Values and memory.
  void read_operation();
  void read_arithmetic();
  void read_field_load(Node* link);
  void read_field_store(Node* link);
  void read_array_load();
  void read_array_store();
  void read_allocation(Node* link);
  void read_type_test(Node* link);
  void read_effect();
  void add_count(vm::CounterId counter);
  void read_probe(Node* link);
  Node* link();
  Node* length_of(Node* array);
  Node* instance_test(Node* object, Node* type);
  Node* allocate_array(Node* length, Node* type, Type element);
  Node* known_value(Type type, Address address, std::uint8_t stable_depth, bool only_if_set);
  void guard_access(Node* access, Node* object, Node* index = nullptr);
  void check_null(Node* object);

  // Calls.
  void read_call(Node* link);
  bool fold_library_call(const vm::Method& method, std::span<Node* const> arguments);
  vm::Method* devirtualize(vm::Method& resolved, const Node* receiver);
  void call_by_profile(vm::Method& resolved, std::span<Node* const> arguments, std::vector<Edge>& results);
  void call_exact(vm::Method& method, std::span<Node* const> arguments, std::vector<Edge>& results);
  void call_routine(const vm::Method& method, const vm::Routine& routine, std::span<Node* const> arguments,
                    std::vector<Edge>& results);
  void add_call(Opcode code, Node* target, std::span<Node* const> arguments, std::vector<Edge>& results);
  void finish_call(std::vector<Edge> results);
  bool should_inline(vm::Method& callee) const;

  // The operation that is being read.
  const vm::Op& op() const { return body_.code.ops[index_]; }
  void move_to(OpIndex index);
  std::vector<Node*> inputs() const;
  Node* input(int position) const { return slots_[op().inputs[position]]; }
  void set_result(Node* value) { slots_[op().result] = value; }
  const FrameState* state(vm::Moment moment);
  /// Gives the node the state for an operation that has a safepoint and completes there.
  Node* with_safepoint(Node* node);
  bool may_speculate() const;
  vm::Site& site() const { return body_.site(op()); }

  Reading& reading_;
  GraphWriter& writer_;
  Knowledge& knowledge_;
  vm::Body& body_;
  const Flow& flow_;
  MethodReader* caller_;
  const FrameState* caller_state_ = nullptr;
  std::uint32_t scope_;
  /// Of this method's interpreted frame and its callers' together.
  std::uint32_t frame_bytes_;
  /// Callers that count towards the limit on depth.
  int depth_ = 0;
  Block* first_block_;

  std::vector<Node*> slots_;
  OpIndex index_ = 0;
  std::vector<std::vector<Edge>> waiting_;  // For each block.
  std::vector<Edge> returns_;
};

/// What a descriptor says about a reference, as far as loaded classes tell. The verifier does not vouch for interfaces.
ReferenceType declared_type(const vm::Class& context, std::string_view descriptor);

}  // namespace godwit::jit

#include "jit/graph/escape_analysis.h"

#include <algorithm>
#include <optional>

namespace godwit::jit {
namespace {

constexpr Word kLongestArray = 16;
/// Each block keeps a value for every part, so this bounds the time.
constexpr std::size_t kMostParts = 256;

bool is_removable(const Node& node) {
  if (node.is_removed || !node.reference.is_exact) return false;
  if (node.code == Opcode::kNewArray) return node.inputs[0]->is_const() && node.inputs[0]->bits <= kLongestArray;
  const vm::Class& type = *node.reference.bound;
  return node.code == Opcode::kNew && type.reference_kind == gc::ReferenceKind::kNone;
}

bool is_store(const Node& node) { return node.code == Opcode::kPutField || node.code == Opcode::kArrayStore; }

/// For a load or a store that is sure to succeed on its first input, a new object: the offset that it reaches.
std::optional<std::uint32_t> offset_reached(const Node& access) {
  if (access.code == Opcode::kGetField || access.code == Opcode::kPutField) {
    const Node& link = *access.inputs.back();
    return link.is_const() ? std::optional<std::uint32_t>(link.bits) : std::nullopt;
  }
  if (access.code != Opcode::kArrayLoad && access.code != Opcode::kArrayStore) return std::nullopt;
  const Node& index = *access.inputs[1];
  const bool is_in_range = index.is_const() && index.bits < access.inputs[0]->inputs[0]->bits;
  if (!is_in_range || access.needs(Check::kArrayStore) || access.needs(Check::kBooleanArray)) return std::nullopt;
  return vm::Array::kDataOffset + (index.bits << size_shift_of(access.type));
}

/// A check on a new object can remain where the builder knew the object only as the result of a load.
bool is_passed_check(const Node& node) {
  if (node.code == Opcode::kCheckNull) return true;
  if (node.inputs.size() != 2 || !node.inputs[1]->is_const() || node.state == nullptr) return false;
  const vm::Class& type = *node.inputs[0]->reference.bound;
  switch (node.code) {
    case Opcode::kCheckCast: return type.is_subtype_of(*pointer_to<vm::Class>(node.inputs[1]->bits));
    case Opcode::kIfClass: return node.exits_if != (node.inputs[1]->bits == address_of(&type));
    case Opcode::kIfEq: return node.exits_if;
    case Opcode::kIfNe: return !node.exits_if;
    default: return false;
  }
}

class Remover {
 public:
  explicit Remover(Graph& graph) : graph_(graph), objects_(graph.node_count), at_end_(graph.blocks.size()) {}

  bool run() {
    find_escapes();
    if (!choose_objects()) return false;
    for (Block& block : graph_.blocks) rewrite(block);
    for (const LoopPhi& each : loop_phis_) {
      const std::vector<Block*>& predecessors = each.phi->block->predecessors;
      for (std::size_t i = 1; i < predecessors.size(); ++i)
        each.phi->inputs[i] = at_end_[predecessors[i]->id][each.part];
    }
    return true;
  }

 private:
  struct Part {
    std::uint32_t offset;
    Type type;
    std::uint32_t last_storing_block = 0;
  };

  struct Candidate {
    std::vector<Part> parts;
    /// Where its parts start among all the values.
    std::size_t first = 0;
    bool escapes = false;
  };

  struct LoopPhi {
    Node* phi;
    std::size_t part;
  };

  /// For each part of each object. Null where the object does not exist.
  using Values = std::vector<Node*>;

  Candidate* candidate(const Node* node) {
    if (node->id >= objects_.size()) return nullptr;
    std::optional<Candidate>& object = objects_[node->id];
    return object && !object->escapes ? &*object : nullptr;
  }

  static std::size_t part_at(Candidate& object, std::uint32_t offset, Type type) {
    const auto found = std::ranges::find_if(object.parts, [&](const Part& part) { return part.offset == offset; });
    if (found != object.parts.end()) return found - object.parts.begin();
    object.parts.push_back({offset, type});
    return object.parts.size() - 1;
  }

  void find_escapes() {
    for (Block& block : graph_.blocks) {
      for (Node* node : block.nodes) {
        note_uses(*node);
        if (is_removable(*node)) objects_[node->id].emplace();
      }
    }
    for (Block& block : graph_.blocks) {
      for (const Node* phi : block.phis) note_uses(*phi);
    }
  }

  void note_uses(const Node& user) {
    for (std::size_t i = 0; i < user.inputs.size(); ++i) {
      Candidate* object = candidate(user.inputs[i]);
      if (object == nullptr) continue;
      if (const std::optional<std::uint32_t> offset = i == 0 ? offset_reached(user) : std::nullopt) {
        Part& part = object->parts[part_at(*object, *offset, user.type)];
        if (is_store(user)) part.last_storing_block = user.block->id;
      } else {
        object->escapes = i != 0 || !is_passed_check(user);
      }
    }
  }

  bool choose_objects() {
    bool has_any = false;
    for (std::optional<Candidate>& object : objects_) {
      if (!object) continue;
      object->escapes |= parts_.size() + object->parts.size() > kMostParts;
      if (object->escapes) continue;
      object->first = parts_.size();
      parts_.insert(parts_.end(), object->parts.begin(), object->parts.end());
      has_any = true;
    }
    return has_any;
  }

  void rewrite(Block& block) {
    Values& values = at_end_[block.id] = values_entering(block);
    std::erase_if(block.nodes, [&](Node* node) {
      if (absorb(*node, values)) return true;
      if (node->state != nullptr) add_snapshots(*node, values);
      return false;
    });
  }

  Values values_entering(Block& block) {
    if (block.predecessors.empty()) return Values(parts_.size());
    Values values = at_end_[block.predecessors.front()->id];
    if (block.predecessors.size() == 1) return values;
    std::vector<Node*> inputs(block.predecessors.size());
    for (std::size_t part = 0; part < values.size(); ++part) {
      if (values[part] == nullptr) continue;
      if (block.loop_end != 0) {
        if (parts_[part].last_storing_block < block.id) continue;
        std::ranges::fill(inputs, values[part]);
        values[part] = graph_.make_phi(block, vm::kind_of(parts_[part].type), inputs);
        loop_phis_.push_back({values[part], part});
        continue;
      }
      for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = at_end_[block.predecessors[i]->id][part];
      if (std::ranges::contains(inputs, nullptr)) {
        values[part] = nullptr;
      } else if (std::count(inputs.begin(), inputs.end(), values[part]) != std::ssize(inputs)) {
        values[part] = graph_.make_phi(block, vm::kind_of(parts_[part].type), inputs);
      }
    }
    return values;
  }

  /// Applies a node that works on a removed object to the values. Returns whether nothing is left of the node.
  bool absorb(Node& node, Values& values) {
    if (const Candidate* object = candidate(&node)) {
      node.is_removed = true;
      for (std::size_t i = 0; i < object->parts.size(); ++i) {
        values[object->first + i] = graph_.constant(object->parts[i].type, 0);
      }
      return true;
    }
    Candidate* object = node.inputs.empty() ? nullptr : candidate(node.inputs[0]);
    const std::optional<std::uint32_t> offset = object != nullptr ? offset_reached(node) : std::nullopt;
    if (!offset) return object != nullptr;
    Node*& value = values[object->first + part_at(*object, *offset, node.type)];
    if (!is_store(node)) {
      node.replacement = value;
      return true;
    }
    const std::span<Node*> stored = node.inputs.subspan(node.code == Opcode::kPutField ? 1 : 2, 1);
    value = stored.front();
    if (promoted(node.type) == node.type || value->result == node.type) return true;
    // All that remains of the store is that it cuts the value down.
    node.code = Opcode::kFromInt;
    node.result = node.type;
    node.inputs = stored;
    node.checks = 0;
    node.state = nullptr;
    value = &node;
    return false;
  }

  void add_snapshots(Node& node, const Values& values) {
    std::vector<Snapshot> snapshots(node.snapshots.begin(), node.snapshots.end());
    for_each_named_value(node, [&](Node* named) {
      const Candidate* object = candidate(named);
      if (object == nullptr) return;
      if (std::ranges::any_of(snapshots, [&](const Snapshot& each) { return each.object == named; })) {
        return;
      }
      std::vector<Snapshot::Part> parts;
      for (std::size_t i = 0; i < object->parts.size(); ++i) {
        Node* value = values[object->first + i];
        if (!value->is_const(0)) parts.push_back({object->parts[i].offset, object->parts[i].type, value});
      }
      snapshots.push_back({named, graph_.arena.copy(parts)});
    });
    if (snapshots.size() != node.snapshots.size()) node.snapshots = graph_.arena.copy(snapshots);
  }

  Graph& graph_;
  std::vector<std::optional<Candidate>> objects_;  // By the id of the allocation.
  std::vector<Part> parts_;
  std::vector<Values> at_end_;  // For each block.
  std::vector<LoopPhi> loop_phis_;
};

}  // namespace

bool remove_allocations(Graph& graph) { return Remover(graph).run(); }

}  // namespace godwit::jit

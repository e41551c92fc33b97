#include "jit/x64/table_writer.h"

#include <algorithm>

namespace godwit::jit {

using vm::Location;

void TableWriter::set_position(vm::Position position) {
  if (!positions_.empty() && positions_.back() == position) return;
  as_.set_tag(positions_.size());
  positions_.push_back(position);
}

void TableWriter::add_removed_objects(const Node& node) {
  const std::size_t first = code_.removed_objects.size();
  for (const Snapshot& snapshot : node.snapshots) {
    const Node& object = *snapshot.object;
    const auto length = static_cast<std::int32_t>(object.code == Opcode::kNewArray ? object.inputs[0]->bits : 0);
    code_.removed_objects.push_back({object.reference.bound, length,
                                     static_cast<std::uint32_t>(code_.removed_parts.size()),
                                     static_cast<std::uint32_t>(snapshot.parts.size())});
    for (const Snapshot::Part& part : snapshot.parts) {
      code_.removed_parts.push_back({part.offset, part.type, location_of(part.value, node, first)});
    }
  }
}

Location TableWriter::location_of(const Node* value, const Node& at, std::size_t first_removed) {
  if (value->is_removed) {
    const auto snapshot =
        std::ranges::find_if(at.snapshots, [&](const Snapshot& each) { return each.object == value; });
    return Location{Location::Kind::kRemoved,
                    static_cast<std::uint32_t>(first_removed + (snapshot - at.snapshots.begin()))};
  }
  if (!value->is_known()) return allocator_.location_of(value);
  const Word bits = value->is_const() ? value->bits : address_of(graph_.root_of(value));
  const auto [entry, is_new] = constant_numbers_.try_emplace(bits, code_.constants.size());
  if (is_new) code_.constants.push_back(bits);
  return Location{value->is_const() ? Location::Kind::kConstant : Location::Kind::kObject, entry->second};
}

void TableWriter::add_safepoint(const Node& node, vm::Safepoint::Kind kind) {
  vm::Safepoint safepoint{};
  safepoint.kind = kind;
  safepoint.owed = node.owed;
  safepoint.position = node.state->position;
  safepoint.values_begin = code_.values.size();
  safepoint.references_begin = code_.references.size();
  const std::size_t first_removed = code_.removed_objects.size();
  add_removed_objects(node);
  for_each_entry(node.state, [&](const FrameState& state, const FrameState::Entry& entry) {
    const auto depth = static_cast<std::uint16_t>(graph_.scopes[state.position.scope].depth);
    code_.values.push_back({depth, entry.slot, location_of(entry.value, node, first_removed)});
  });
  // An exit has rebuilt the frame before anything else can look at it.
  if (safepoint.is_call())
    allocator_.for_each_reference([&](Location location) { code_.references.push_back(location); });
  safepoint.value_count = code_.values.size() - safepoint.values_begin;
  safepoint.reference_count = code_.references.size() - safepoint.references_begin;
  code_.safepoints.push_back(safepoint);
  safepoint_labels_.push_back(as_.here());
}

void TableWriter::finish() {
  const auto by_offset = [](const auto& left, const auto& right) { return left.offset < right.offset; };
  for (std::size_t i = 0; i < safepoint_labels_.size(); ++i)
    code_.safepoints[i].offset = as_.offset_of(safepoint_labels_[i]);
  std::ranges::sort(code_.safepoints, by_offset);
  for (const auto& [label, tag] : as_.tags()) code_.positions.push_back({as_.offset_of(label), positions_[tag]});
  std::ranges::stable_sort(code_.positions, by_offset);
  code_.index_safepoints();
  code_.safepoints.shrink_to_fit();
  code_.values.shrink_to_fit();
  code_.references.shrink_to_fit();
  code_.positions.shrink_to_fit();
  code_.removed_objects.shrink_to_fit();
  code_.removed_parts.shrink_to_fit();
}

}  // namespace godwit::jit

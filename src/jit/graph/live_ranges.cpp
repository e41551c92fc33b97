#include "jit/graph/live_ranges.h"

#include <algorithm>

namespace godwit::jit {

LiveRanges::LiveRanges(const Graph& graph) : blocks_(graph.blocks.size()), values_(graph.node_count) {
  for (Block* block : graph.layout) find_uses(*block);
  std::vector<const Node*> newest_live_in(graph.blocks.size());
  for (Node* value : shared_values_) find_live_blocks(value, newest_live_in);
  std::vector<const Block*> live_in_block(graph.node_count);
  for (std::size_t place = 0; place < graph.layout.size(); ++place) {
    find_deaths(*graph.layout[place], live_in_block);
    if (graph.layout[place]->loop_end != 0) measure_loop(graph, place);
  }
}

void LiveRanges::find_uses(Block& block) {
  const auto need = [&](Node* value) {
    ValueInfo& info = values_[value->id];
    info.end = step_;
    if (value->block == &block || (!info.using_blocks.empty() && info.using_blocks.back() == &block)) return;
    if (info.using_blocks.empty()) shared_values_.push_back(value);
    info.using_blocks.push_back(&block);
  };
  const auto use = [&](const Node* user, Node* value) {
    if (value->is_const()) return;
    need(value);
    ValueInfo& info = values_[value->id];
    info.uses.push_back(step_);
    const bool has_a_say = user->code == Opcode::kPhi || user->code == Opcode::kRoutine || user->is_call();
    if (info.consumer == nullptr && has_a_say) info.consumer = user;
  };

  blocks_[block.id].first = step_ + 1;
  for (const Node* node : block.nodes) {
    ++step_;
    for (Node* input : node->inputs) use(node, input);
    for_each_state_value(*node, need);
  }
  for_each_phi_input(block, [&](Node* phi, Node* input) {
    use(phi, input);
    values_[phi->id].end = step_;  // The edge writes the phi's place.
  });
  blocks_[block.id].last = step_;
}

/// Walks back from the uses to the definition.
void LiveRanges::find_live_blocks(Node* value, std::vector<const Node*>& newest_live_in) {
  std::vector<Block*>& unvisited = values_[value->id].using_blocks;
  while (!unvisited.empty()) {
    const Block* block = unvisited.back();
    unvisited.pop_back();
    if (block == value->block || std::exchange(newest_live_in[block->id], value) == value) continue;
    blocks_[block->id].live_in.push_back(value);
    unvisited.insert(unvisited.end(), block->predecessors.begin(), block->predecessors.end());
  }
}

void LiveRanges::find_deaths(const Block& block, std::vector<const Block*>& live_in_block) {
  const auto live_out = [&](const Node* value) {
    live_in_block[value->id] = &block;
    values_[value->id].end = std::max(values_[value->id].end, of(block).last);
  };
  for (const Block::Successor& successor : block.successors) {
    for (const Node* value : of(*successor.block).live_in) live_out(value);
  }
  for_each_phi_input(block, [&](const Node* /*phi*/, const Node* input) { live_out(input); });

  const auto dies_unless_live = [&](Node* value) {
    if (!value->is_const() && std::exchange(live_in_block[value->id], &block) != &block) deaths_.push_back(value);
  };
  for (std::size_t left = block.nodes.size(); left > 0; --left) {
    Node* node = block.nodes[left - 1];
    values_[node->id].deaths_begin = deaths_.size();
    if (node->result != Type::kVoid) dies_unless_live(node);
    for (Node* input : node->inputs) dies_unless_live(input);
    for_each_state_value(*node, dies_unless_live);
    values_[node->id].deaths_end = deaths_.size();
  }
}

void LiveRanges::measure_loop(const Graph& graph, std::size_t header) {
  const Block& first = *graph.layout[header];
  BlockInfo& loop = blocks_[first.id];
  for (std::size_t place = header; place < graph.layout.size(); ++place) {
    const Block& block = *graph.layout[place];
    if (block.id < first.id || block.id > first.loop_end || block.is_cold != first.is_cold) break;
    loop.loop_last = of(block).last;
    const auto call = std::ranges::find_if(block.nodes, [](Node* node) { return node->is_call(); });
    if (call != block.nodes.end() && loop.first_call_in_loop == kNever) {
      loop.first_call_in_loop = of(block).first + (call - block.nodes.begin());
    }
  }
}

Step LiveRanges::next_use(const Node& value, Step from) const {
  const std::vector<Step>& uses = values_[value.id].uses;
  const auto found = std::ranges::lower_bound(uses, from);
  return found == uses.end() ? kNever : *found;
}

}  // namespace godwit::jit

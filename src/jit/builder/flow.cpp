#include "jit/builder/flow.h"

#include <algorithm>

namespace godwit::jit {
namespace {

using vm::Opcode;
using vm::OpIndex;
using vm::Trait;

/// The last of a block's successors is visited first, so that its first comes right after it.
std::vector<int> reverse_postorder(const std::vector<std::vector<int>>& successors) {
  std::vector<int> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<int, std::size_t>> path{{0, successors[0].size()}};
  seen[0] = true;
  while (!path.empty()) {
    auto& [block, left] = path.back();
    if (left == 0) {
      order.push_back(block);
      path.pop_back();
    } else if (const int next = successors[block][--left]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, successors[next].size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

Flow::Flow(const vm::RegisterCode& code) : code_(code), block_of_(code.ops.size()) {
  find_blocks();
  const Edges successors = find_successors();
  const std::vector<int> order = reverse_postorder(successors);
  is_reducible_ = find_loops(order, successors);
  reorder(order);
}

void Flow::find_blocks() {
  std::vector<bool> starts(code_.ops.size() + 1);
  starts[0] = true;
  for (OpIndex index = 0; index < code_.ops.size(); ++index) {
    const vm::Op& op = code_.ops[index];
    if (op.has(Trait::kJumps)) starts[code_.target_of(index)] = true;
    if (op.code == Opcode::kLoop || op.code == Opcode::kCatch) starts[index] = true;
    // A test of a call's result is a block of its own, so that each return of an inlined callee can decide it apart.
    const bool is_tested = op.has(Trait::kCalls) && code_.ops[index + 1].has(Trait::kJumps);
    if (op.has(Trait::kJumps) || op.has(Trait::kEnds) || is_tested) starts[index + 1] = true;
  }
  for (OpIndex index = 0; index < code_.ops.size(); ++index) {
    if (starts[index]) blocks_.push_back({.begin = index});
    blocks_.back().end = index + 1;
    block_of_[index] = size() - 1;
  }
}

Flow::Edges Flow::find_successors() const {
  Edges successors(blocks_.size());
  for (int block = 0; block < size(); ++block) {
    code_.for_each_successor(blocks_[block].end - 1,
                             [&](OpIndex next) { successors[block].push_back(block_of_[next]); });
  }
  // No handler is compiled, but on-stack replacement can start in one.
  for (const vm::Handler& handler : code_.handlers) {
    for (int block = block_of_[handler.start]; block <= block_of_[handler.end - 1]; ++block) {
      successors[block].push_back(block_of_[handler.target]);
    }
  }
  return successors;
}

/// Marks each header with a `loop_end` of 1, and each block with its innermost loop.
bool Flow::find_loops(const std::vector<int>& order, const Edges& successors) {
  std::vector<int> rank(blocks_.size());
  Edges predecessors(blocks_.size());
  for (int place = 0; place < std::ssize(order); ++place) {
    rank[order[place]] = place;
    for (const int next : successors[order[place]]) predecessors[next].push_back(order[place]);
  }
  outer_loop_.assign(blocks_.size(), -1);
  bool is_reducible = true;
  std::vector<int> unvisited;
  for (std::size_t left = order.size(); left > 0; --left) {
    const int header = order[left - 1];
    std::copy_if(predecessors[header].begin(), predecessors[header].end(), std::back_inserter(unvisited),
                 [&](int block) { return rank[block] >= rank[header]; });
    if (unvisited.empty()) continue;
    blocks_[header].loop = header;
    blocks_[header].loop_end = 1;
    while (!unvisited.empty()) {
      int block = unvisited.back();
      unvisited.pop_back();
      is_reducible &= rank[block] >= rank[header];
      if (!is_reducible) continue;
      const bool is_in_a_loop = blocks_[block].loop != -1;
      if (is_in_a_loop) {  // The outermost loop found so far stands for all its blocks.
        for (block = blocks_[block].loop; outer_loop_[block] != -1;) block = outer_loop_[block];
        if (block == header) continue;
      }
      (is_in_a_loop ? outer_loop_[block] : blocks_[block].loop) = header;
      unvisited.insert(unvisited.end(), predecessors[block].begin(), predecessors[block].end());
    }
  }
  return is_reducible;
}

void Flow::reorder(const std::vector<int>& order) {
  // The members of each loop, with a nested loop standing as its header. Those of no loop are at the end.
  Edges members(blocks_.size() + 1);
  int newest_header = -1;
  for (const int block : order) {
    int loop = is_header(block) ? outer_loop_[block] : blocks_[block].loop;
    if (!is_reducible_) loop = is_header(block) ? std::exchange(newest_header, block) : newest_header;
    members[loop == -1 ? size() : loop].push_back(block);
  }
  std::vector<FlowBlock> ordered;
  const auto append = [&](const auto& self, const std::vector<int>& blocks, int loop) -> void {
    for (const int block : blocks) {
      const int place = static_cast<int>(ordered.size());
      ordered.push_back({blocks_[block].begin, blocks_[block].end, is_header(block) ? place : loop});
      if (!is_header(block)) continue;
      self(self, members[block], place);
      ordered[place].loop_end = static_cast<int>(ordered.size());
    }
  };
  append(append, members.back(), -1);
  blocks_ = std::move(ordered);
  for (int block = 0; block < size(); ++block) {
    std::fill(block_of_.begin() + blocks_[block].begin, block_of_.begin() + blocks_[block].end, block);
  }
}

bool Flow::leaves_loop(OpIndex from, OpIndex to) const {
  const int loop = blocks_[block_of_[from]].loop;
  return loop != -1 && (!is_reducible_ || block_of_[to] < loop || block_of_[to] >= blocks_[loop].loop_end);
}

std::vector<bool> Flow::slots_assigned_in(int header) const {
  std::vector<bool> assigned(code_.slot_count, !is_reducible_);
  for (int block = header; block < blocks_[header].loop_end; ++block) {
    for (OpIndex index = blocks_[block].begin; index < blocks_[block].end; ++index) {
      if (code_.ops[index].result_type() != vm::Type::kVoid) assigned[code_.ops[index].result] = true;
    }
  }
  return assigned;
}

std::size_t Flow::size_if_innermost(int header) const {
  std::size_t size = 0;
  for (int block = header; block < blocks_[header].loop_end; ++block) {
    if (blocks_[block].loop != header) return 0;
    size += blocks_[block].end - blocks_[block].begin;
  }
  return size;
}

}  // namespace godwit::jit

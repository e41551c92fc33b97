// Blocks, loops and branches.

#include <algorithm>
#include <numeric>

#include "base/options.h"
#include "jit/builder/folding.h"
#include "jit/builder/method_reader.h"
#include "vm/probes/probe.h"

namespace godwit::jit {
namespace {

/// The first iteration of a loop this small is written apart. It then dominates the loop, which so finds its invariant
/// loads and checks already done.
constexpr std::size_t kLargestPeeledLoop = 80;

/// A way that a branch has never gone is left out once it has gone the other way this often.
constexpr std::uint64_t kEnoughToPrune = 20;

/// An indirect jump costs as much as several branches, and is predicted less well.
constexpr std::size_t kMostRangesSearched = 16;

bool is_rare(std::uint64_t count, std::uint64_t total) { return count * 50 < total || (count == 0 && total > 0); }

MemoryGroups changed_groups(const MemoryState& before, std::span<const Edge> edges) {
  MemoryGroups changed;
  for (const Edge& edge : edges) {
    for (std::size_t group = 0; group < before.size(); ++group)
      changed[group] = changed[group] || edge.memory[group] != before[group];
  }
  return changed;
}

/// The slot that the code from here on does nothing but return, if it holds 0 or 1.
std::optional<vm::Slot> returned_at_once(const vm::Body& body, const vm::Op& first) {
  const bool narrows = first.code == Opcode::kFromInt && first.type == Type::kBoolean;
  const vm::Op* last = &first + (narrows ? 1 : 0);
  while (last->code == Opcode::kProbe && vm::arming_of(vm::probe_at(body, *last)) == vm::Arming::kDormant) ++last;
  if (last->code != Opcode::kReturn || (narrows && last->inputs[0] != first.result)) return std::nullopt;
  return narrows ? first.inputs[0] : last->inputs[0];
}

}  // namespace

void MethodReader::read_blocks(int begin, int end) {
  for (int block = begin; block < end; block = std::max(block + 1, flow_[block].loop_end)) {
    flow_.is_header(block) ? read_loop(block) : read_block(block);
  }
}

void MethodReader::read_block(int block) {
  if (waiting_[block].empty()) return;
  enter(block);
  read_operations(block);
}

void MethodReader::enter(int block) {
  const std::vector<Edge> edges = std::exchange(waiting_[block], {});
  move_to(flow_[block].begin);
  writer_.join(edges);
  slots_ = edges.front().values;
  if (edges.size() == 1) return;
  body_.liveness().for_each_live(index_, vm::Moment::kBefore, [&](vm::Slot slot, ValueKind kind) {
    slots_[slot] = writer_.merged(edges, slot, kind);
  });
}

void MethodReader::read_operations(int block) {
  for (OpIndex index = flow_[block].begin; index < flow_[block].end; ++index) {
    move_to(index);
    read_operation();
    if (!writer_.is_reachable()) return;
  }
  go_to(flow_[block].end);
}

/// Reads the loop's blocks once as straight code if the first iteration is peeled, or if on-stack replacement starts in
/// the middle of it. Whatever then waits at the header starts the loop proper.
void MethodReader::read_loop(int header) {
  const int end = flow_[header].loop_end;
  const std::size_t size = flow_.size_if_innermost(header);
  MemoryGroups stores = ~MemoryGroups{};
  bool is_guess = false;
  if (waiting_[header].empty()) {
    read_blocks(header + 1, end);
  } else if (options().loop_peeling && size != 0 && size <= kLargestPeeledLoop && flow_.is_reducible() &&
             !reading_.is_peeling && body_.back_edges.count > 3 * body_.invocations.count &&
             !waiting_[header].front().is_cold) {
    enter(header);
    const MemoryState before = writer_.memory();
    reading_.is_peeling = true;
    ++reading_.open_loops;
    read_operations(header);
    read_blocks(header + 1, end);
    --reading_.open_loops;
    reading_.is_peeling = false;
    is_guess = reading_.analyses.guesses_loop_stores;
    if (is_guess) stores = changed_groups(before, waiting_[header]);
  }
  if (!waiting_[header].empty()) read_whole_loop(header, stores, is_guess);
}

void MethodReader::read_whole_loop(int header, MemoryGroups stores, bool is_guess) {
  enter(header);
  const Edge entry = writer_.end_with_goto({});
  writer_.open_loop(entry, flow_.is_reducible() ? entry.from : first_block_);
  Block& first = *writer_.block();

  const std::vector<bool> assigned = flow_.slots_assigned_in(header);
  std::vector<vm::Slot> phi_slots;
  body_.liveness().for_each_live(index_, vm::Moment::kBefore, [&](vm::Slot slot, ValueKind kind) {
    if (!assigned[slot]) return;
    slots_[slot] = writer_.add_loop_phi(slots_[slot], kind);
    phi_slots.push_back(slot);
  });
  MemoryGroups& noted_stores = reading_.analyses.loop_stores[&op()];
  stores |= noted_stores;
  for (std::size_t group = 0; group < stores.size(); ++group) {
    if (stores[group]) writer_.note_store(group);
  }
  const MemoryState before = writer_.memory();

  ++reading_.open_loops;
  read_operations(header);
  read_blocks(header + 1, flow_[header].loop_end);
  --reading_.open_loops;

  const std::vector<Edge> back_edges = std::exchange(waiting_[header], {});
  if (const MemoryGroups missed = changed_groups(before, back_edges) & ~stores; is_guess && missed.any()) {
    noted_stores |= missed;
    throw WrongGuess{};
  }
  writer_.close_loop(first, back_edges, phi_slots);
}

/// Passes by blocks whose way on is clear from the edge's own constants, before a phi can hide them. That is what turns
/// `if (iterator.hasNext())` into one branch.
void MethodReader::jump(Edge edge, OpIndex target) {
  const auto constant_in = [&](vm::Slot slot) { return edge.values[slot]->is_const() ? edge.values[slot] : nullptr; };
  while (!flow_.is_header(flow_.block_of(target))) {
    const vm::Op& first = body_.code.ops[target];
    if (first.code == Opcode::kGoto) {
      target = body_.code.target_of(target);
    } else if (first.has(vm::Trait::kJumps) && first.form == vm::Form::kImmediate &&
               constant_in(first.inputs[0]) != nullptr) {
      const Word right = vm::to_word(std::int64_t{first.second_input()});
      const bool jumps = evaluate_branch(first.code, first.type, constant_in(first.inputs[0])->bits, right);
      target = jumps ? body_.code.target_of(target) : target + 1;
    } else {
      const std::optional<vm::Slot> result = caller_ != nullptr ? returned_at_once(body_, first) : std::nullopt;
      if (!result || constant_in(*result) == nullptr || constant_in(*result)->bits > 1) break;
      edge.values = {constant_in(*result)};
      returns_.push_back(std::move(edge));
      return;
    }
  }
  waiting_[flow_.block_of(target)].push_back(std::move(edge));
}

void MethodReader::add_guard(Opcode code, Type type, Node* left, Node* right, bool exits_if) {
  Node* guard = writer_.add(code, type, {left, right});
  guard->state = state(vm::Moment::kBefore);
  guard->exits_if = exits_if;
  knowledge_.learn_outcome(*guard, !exits_if);
}

void MethodReader::leave_for_interpreter() {
  writer_.add(Opcode::kDeoptimize, Type::kVoid)->state = state(vm::Moment::kBefore);
  writer_.end_block(0);
}

void MethodReader::read_branch() {
  const std::vector<Node*> in = inputs();
  const std::array targets{body_.code.target_of(index_), index_ + 1};
  if (const std::optional<bool> jumps = knowledge_.decide(op().code, op().type, in[0], in[1])) {
    return go_to(targets[*jumps ? 0 : 1]);
  }
  const vm::BranchProfile profile = body_.profile(op());
  const std::array counts{profile.taken, profile.not_taken};
  const std::uint64_t total = profile.taken + profile.not_taken;
  if (may_speculate() && total == 0) return leave_for_interpreter();
  for (std::size_t way = 0; way < 2; ++way) {
    // A loop that is still in its first run has not been left yet, but it will be.
    const bool is_way_out = flow_.leaves_loop(index_, targets[way]) && body_.invocations.count < kEnoughToPrune;
    if (may_speculate() && counts[way] == 0 && total >= kEnoughToPrune && !is_way_out) {
      add_guard(op().code, op().type, in[0], in[1], way == 0);
      return go_to(targets[1 - way]);
    }
  }
  writer_.add(op().code, op().type, in);
  std::vector<Edge> edges = writer_.end_block(2);
  for (std::size_t way = 0; way < 2; ++way) {
    edges[way].values = slots_;
    edges[way].is_cold |= is_rare(counts[way], total) && !flow_.leaves_loop(index_, targets[way]);
    jump(std::move(edges[way]), targets[way]);
  }
}

void MethodReader::read_switch() {
  const OpIndex first_case = index_ + 1;
  const auto count = static_cast<std::uint32_t>(op().immediate()) + 1;
  if (input(0)->is_const()) return go_to(body_.code.target_of(first_case + std::min<Word>(input(0)->bits, count - 1)));

  const auto taken = [&](std::uint32_t way) { return body_.profile(body_.code.ops[first_case + way]).taken; };
  std::uint64_t total = 0;
  for (std::uint32_t way = 0; way < count; ++way) total += taken(way);
  const bool prunes = may_speculate() && (total == 0 || total >= kEnoughToPrune);

  const auto case_at = [&](std::uint32_t way, std::int32_t key) {
    const bool is_left_out = prunes && taken(way) == 0;
    return CaseRange{key, is_left_out ? std::nullopt : std::optional(body_.code.target_of(first_case + way)),
                     total == 0 ? 1 : taken(way)};
  };
  std::vector<CaseRange> ranges{case_at(count - 1, INT32_MIN)};
  for (std::uint32_t way = 0; way < count; ++way) {
    const CaseRange next = case_at(way, static_cast<std::int32_t>(way));
    if (next.target != ranges.back().target) ranges.push_back({next.first, next.target, 0});
    ranges.back().taken += next.taken;
  }

  std::vector<Edge> unseen;
  if (ranges.size() <= kMostRangesSearched) {
    search_cases(ranges, unseen);
  } else {
    writer_.add(Opcode::kSwitch, Type::kVoid, {input(0)})->bits = count - 1;
    for (Edge& edge : writer_.end_block(count)) {
      const CaseRange single = case_at(edge.successor, 0);
      take_case(std::move(edge), single, unseen);
    }
  }
  if (unseen.empty()) return;
  writer_.join(unseen);
  leave_for_interpreter();
}

/// A binary search whose halves weigh the same, so that common cases take few steps.
void MethodReader::search_cases(std::span<const CaseRange> ranges, std::vector<Edge>& unseen) {
  if (ranges.size() == 1) return take_case(writer_.end_with_goto({}), ranges.front(), unseen);
  const auto weight = [](std::span<const CaseRange> some) {
    return std::accumulate(some.begin(), some.end(), 0.0,
                           [](double sum, const CaseRange& each) { return sum + each.taken; });
  };
  const auto imbalance = [&](std::size_t at) {
    return std::abs(weight(ranges.first(at)) - weight(ranges.subspan(at)));
  };
  std::size_t middle = ranges.size() / 2;
  for (std::size_t at = 1; at < ranges.size(); ++at) {
    if (imbalance(at) < imbalance(middle)) middle = at;
  }
  writer_.add(Opcode::kIfGe, Type::kInt, {input(0), writer_.constant(Type::kInt, ranges[middle].first)});
  std::vector<Edge> ways = writer_.end_block(2);
  for (const auto& [way, half] : {std::pair(1, ranges.first(middle)), std::pair(0, ranges.subspan(middle))}) {
    ways[way].is_cold |= weight(half) == 0;
    if (half.size() == 1) {
      take_case(std::move(ways[way]), half.front(), unseen);
    } else {
      writer_.join(std::span(&ways[way], 1));
      search_cases(half, unseen);
    }
  }
}

void MethodReader::take_case(Edge edge, const CaseRange& range, std::vector<Edge>& unseen) {
  edge.is_cold |= range.taken == 0;
  edge.values = slots_;
  range.target ? jump(std::move(edge), *range.target) : unseen.push_back(std::move(edge));
}

void MethodReader::read_return() {
  const std::vector<Node*> result = inputs();
  if (caller_ != nullptr) return returns_.push_back(writer_.end_with_goto(result));
  writer_.add(op().code, op().type, result);
  writer_.end_block(0);
}

}  // namespace godwit::jit

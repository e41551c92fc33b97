#include "vm/frames/held_monitors.h"

#include <algorithm>
#include <climits>

#include "vm/code/body.h"

namespace godwit::vm {
namespace {

constexpr int kUnreached = INT_MAX;

/// How many monitors are held before each operation. An outer handler also covers the code inside a `synchronized`
/// block, but is only reached once the block's own handler has unlocked: so the least count is the right one.
std::vector<int> counts_in(const RegisterCode& code) {
  std::vector<int> counts(code.ops.size(), kUnreached);
  std::vector<OpIndex> pending;
  const auto reach = [&](OpIndex index, int count) {
    if (count >= counts[index]) return;
    counts[index] = count;
    pending.push_back(index);
  };
  for (reach(0, 0); !pending.empty();) {
    const OpIndex index = pending.back();
    pending.pop_back();
    const int before = counts[index];
    int after = before;
    if (code.ops[index].code == Opcode::kMonitorEnter) ++after;
    if (code.ops[index].code == Opcode::kMonitorExit) after = std::max(before - 1, 0);
    code.for_each_successor(index, [&](OpIndex next) { reach(next, after); });
    code.for_each_handler(index, [&](OpIndex handler) { reach(handler, before); });
  }
  return counts;
}

/// The most that it holds during its present instruction.
int monitors_held_by(const TraceEntry& frame) {
  const Body* body = frame.method->body.load();
  if (body == nullptr) return frame.method->is(Access::kSynchronized) ? 1 : 0;
  const RegisterCode& code = body->code;
  if (std::ranges::count(code.ops, Opcode::kMonitorEnter, &Op::code) == 0) return 0;
  const std::vector<int> counts = counts_in(code);
  int most = 0;
  for (OpIndex index = 0; index < counts.size(); ++index) {
    if (body->bci_of(index) == frame.bci && counts[index] != kUnreached) most = std::max(most, counts[index]);
  }
  return most;
}

}  // namespace

std::vector<int> frames_of_monitors(std::span<const TraceEntry> frames, std::size_t entry_count) {
  std::vector<int> owners;
  for (auto index = static_cast<int>(frames.size()) - 1; index >= 0 && owners.size() < entry_count; --index) {
    owners.insert(owners.end(), monitors_held_by(frames[index]), index);
  }
  if (owners.size() < entry_count) owners.clear();  // Any of them may be the one that no frame entered.
  owners.resize(entry_count, -1);
  return owners;
}

}  // namespace godwit::vm

#include "vm/frames/held_monitors.h"

#include <algorithm>

#include "vm/code/locking.h"

namespace godwit::vm {
namespace {

/// The most that it holds during its present instruction.
int monitors_held_by(const TraceEntry& frame) {
  const Body* body = frame.method->body.load();
  if (body == nullptr) return frame.method->is(Access::kSynchronized) ? 1 : 0;
  const RegisterCode& code = body->code;
  if (!std::ranges::contains(code.ops, Opcode::kMonitorEnter, &Op::code)) return 0;
  const std::vector<int> counts = monitor_counts(code, true);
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

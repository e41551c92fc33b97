#include "vm/code/locking.h"

#include <algorithm>

#include "vm/frames/call.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/monitors/monitors.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

/// Whether the operation may end the method with a monitor still held, if `count` are held before it.
bool may_leave_locked(const RegisterCode& code, OpIndex index, int count) {
  const Op& op = code.ops[index];
  if (op.code == Opcode::kReturn || op.code == Opcode::kReturnVoid) return count != 0;
  if (op.code != Opcode::kThrow && !op.has(Trait::kCalls)) return false;
  for (const Handler& handler : code.handlers) {
    if (!handler.covers(index) || handler.catch_type != 0) continue;
    if (handler.purpose == Handler::Purpose::kBytecode) return false;
    if (handler.purpose == Handler::Purpose::kUnlock) return count != 1;
  }
  return count != 0;
}

std::vector<Handle> held_monitors() {
  const LockStack& locks = Thread::current().locks;
  std::vector<Handle> held;
  for (const Word entry : std::span(locks.base, locks.top)) held.emplace_back(LockStack::object_in(entry));
  return held;
}

void restore_monitors(const std::vector<Handle>& wanted) {
  const std::vector<Handle> held = held_monitors();
  const auto [extra, missing] = std::ranges::mismatch(held, wanted, {}, &Handle::get, &Handle::get);
  if (extra == held.end() && missing == wanted.end()) return;
  for (auto each = held.end(); each != extra;) static_cast<void>(monitor_exit((--each)->get()));
  std::for_each(missing, wanted.end(), monitor_enter);
  throw_new(errors::kIllegalMonitorState);
}

Word run_checked(Method& method, const Word* arguments) {
  const std::vector<Word> copied(arguments, arguments + method.info->arguments.size());
  const std::vector<Handle> before = held_monitors();
  try {
    const Word result = call_java(*static_cast<Method*>(method.jni_function.load()), copied);
    restore_monitors(before);  // It reaches a safepoint only if it throws.
    return result;
  } catch (const JavaException&) {
    const Handle thrown = take_thrown();
    restore_monitors(before);
    throw_object(thrown.get());
  }
}

}  // namespace

// An outer handler also covers the code inside a `synchronized` block, but is only reached once the block's own handler
// has unlocked. So for balanced code the least count is the right one.
std::vector<int> monitor_counts(const RegisterCode& code, bool with_handlers) {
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
    if (with_handlers) code.for_each_handler(index, [&](OpIndex handler) { reach(handler, before); });
  }
  return counts;
}

// Some compilers put `monitorenter` inside the range of the handler that unlocks, which then seems to unlock too much.
bool may_lock_unevenly(const RegisterCode& code) {
  const auto uses_monitor = [](const Op& op) {
    return op.code == Opcode::kMonitorEnter || op.code == Opcode::kMonitorExit;
  };
  if (std::ranges::none_of(code.ops, uses_monitor)) return false;
  const std::vector<int> counts = monitor_counts(code, false);
  for (OpIndex index = 0; index < code.ops.size(); ++index) {
    if (counts[index] == kUnreached) continue;
    const Opcode opcode = code.ops[index].code;
    const int after =
        counts[index] + (opcode == Opcode::kMonitorEnter ? 1 : 0) - (opcode == Opcode::kMonitorExit ? 1 : 0);
    bool paths_disagree = false;
    code.for_each_successor(index, [&](OpIndex next) { paths_disagree |= counts[next] != after; });
    if (paths_disagree || may_leave_locked(code, index, counts[index])) return true;
  }
  return false;
}

NativeBody check_locking_of(Method& method) {
  method.jni_function = &copy_with_bytecode(method);
  return run_checked;
}

}  // namespace godwit::vm

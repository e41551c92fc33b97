#include "vm/frames/interruption.h"

#include <algorithm>
#include <vector>

#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/entry_points.h"
#include "vm/frames/x64/machine.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

struct Stretch {
  Address begin;
  std::uint32_t depth;
};

std::vector<Stretch> frameless_code{{0, kUnknownDepth}};

Word* link_in_frameless_code(const Thread& thread, const InterruptedState& state) {
  // The frames are about to be replaced, and may belong to a continuation that has left.
  if (thread.frames.transfer.target != 0) return nullptr;
  const std::uint32_t depth = std::ranges::upper_bound(frameless_code, state.pc, {}, &Stretch::begin)[-1].depth;
  return depth == kUnknownDepth ? nullptr : state.sp + depth;
}

/// The frame's own record is as old as its last call. The register is newer, except just after a return.
const Op* running_op(const InterpretedFrame& frame, const InterruptedState& state) {
  const std::span<const Op> ops = frame.body->code.ops;
  return state.interpreter_op - address_of(ops.data()) < ops.size_bytes() ? pointer_to<Op>(state.interpreter_op)
                                                                          : frame.op;
}

}  // namespace

void note_frameless_code(Address begin, std::uint32_t depth) {
  if (depth == frameless_code.back().depth) return;
  GW_CHECK(begin >= frameless_code.back().begin);
  frameless_code.push_back({begin, depth});
}

Interruption interruption_of(const Thread& thread, const ucontext_t& context) {
  if (Word* anchor = thread.frames.anchor.load(std::memory_order_relaxed)) {
    return {.running = {}, .link = anchor, .may_read_heap = thread.is_caught_up()};
  }
  const InterruptedState state = state_of(context);
  const CompiledCode* code = find_code(state.pc);
  const bool is_interpreted =
      state.pc >= entry_points().interpreter_framed && state.pc < entry_points().interpreter_end;
  if (code == nullptr && !is_interpreted) return {.running = {}, .link = link_in_frameless_code(thread, state)};
  if (is_return_instruction(state.pc) || (code != nullptr && state.pc == code->begin)) {
    return {.running = {}, .link = state.sp};
  }
  const Frame frame(state.sp, state.pc + 1, thread.frames.entry, true);
  return {frame, is_interpreted ? running_op(frame.interpreted(), state) : nullptr, frame.end()};
}

bool for_each_activation_at(Address pc, FunctionRef<bool(const Activation&)> visit) {
  const CompiledCode& code = *find_code(pc);
  for (Position position = code.position_at(pc - 1);; position = code.scopes[position.scope].call) {
    if (!visit(activation_of(code, position))) return false;
    if (position.scope == 0) return true;
  }
}

}  // namespace godwit::vm

#include "vm/frames/stack_walker.h"

#include "vm/code/code_cache.h"
#include "vm/code/entry_points.h"
#include "vm/frames/locations.h"
#include "vm/frames/x64/machine.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

using Kind = Frame::Kind;

Activation activation_of(const InterpretedFrame& frame, const Op* op) {
  return {frame.body->method, frame.body->bci_of(frame.body->code.index_of(op)), Tier::kInterpreted};
}

Activation activation_of(const CompiledCode& code, Position position) {
  const Body& body = *code.scopes[position.scope].body;
  return {body.method, body.bci_of(position.op), position.scope == 0 ? Tier::kCompiled : Tier::kInlined};
}

/// The newest whole frame of a thread that was interrupted, or a frame of the kind kEnd.
Frame interrupted_frame(const Thread& thread, const InterruptedState& state) {
  if (thread.frames.anchor.load(std::memory_order_relaxed) != nullptr) return Frame::top(thread);
  const EntryPoints& points = entry_points();
  const JavaEntry* entry = thread.frames.entry;
  const CompiledCode* code = find_code(state.pc);
  const bool is_interpreted = state.pc >= points.interpreter_framed && state.pc < points.interpreter_end;
  if (code == nullptr && !is_interpreted) return {nullptr, entry, false};
  if (is_return_instruction(state.pc) || (code != nullptr && state.pc == code->begin)) return {state.sp, entry, false};
  return {state.sp, state.pc, entry, true};
}

}  // namespace

bool StackWalker::next() {
  if (position_.scope != 0) {
    position_ = frames_.frame().code().scopes[position_.scope].call;
  } else {
    if (!frames_.next()) return false;
    if (frames_.frame().kind() == Kind::kCompiled) position_ = frames_.frame().safepoint().position;
  }
  read_activation();
  return true;
}

void StackWalker::read_activation() {
  const Frame& frame = frames_.frame();
  switch (frame.kind()) {
    case Kind::kInterpreted: activation_ = activation_of(frame.interpreted(), frame.interpreted().op); break;
    case Kind::kCompiled: activation_ = activation_of(frame.code(), position_); break;
    default: activation_ = {&frame.native_method(), -1, Tier::kNative};
  }
}

Body* StackWalker::body() const {
  switch (frame().kind()) {
    case Kind::kInterpreted: return frame().interpreted().body;
    case Kind::kCompiled: return frame().code().scopes[position_.scope].body;
    default: return nullptr;
  }
}

std::optional<LocalValue> StackWalker::local(int local) const {
  if (body() == nullptr) return std::nullopt;
  const Slot wanted = slot_of_local(*activation_.method->info, local);
  const bool is_interpreted = frame().kind() == Kind::kInterpreted;
  const OpIndex index = is_interpreted ? body()->code.index_of(frame().interpreted().op) : position_.op;
  const Moment moment = is_interpreted && !frame().is_newest() ? Moment::kDuring : Moment::kBefore;
  std::optional<ValueKind> kind;
  body()->liveness().for_each_live(index, moment, [&](Slot slot, ValueKind each) {
    if (slot == wanted) kind = each;
  });
  if (!kind) return std::nullopt;
  const auto stored = [&](Word word) {
    return LocalValue{*kind, kind == ValueKind::kReference ? address_of(frames_.reference_in(word)) : word};
  };
  if (is_interpreted) return stored(frame().interpreted().slots()[wanted]);
  const CompiledCode& code = frame().code();
  for (const SlotValue& value : code.values_at(frame().safepoint())) {
    if (value.depth != code.scopes[position_.scope].depth || value.slot != wanted) continue;
    const Word word = value_at(frame(), value.location);
    return value.location.kind == Location::Kind::kObject ? LocalValue{*kind, word} : stored(word);
  }
  return std::nullopt;
}

Object* StackWalker::reference_in_local(int local) const {
  const std::optional<LocalValue> value = this->local(local);
  return value && value->kind == ValueKind::kReference ? pointer_to<Object>(value->bits) : nullptr;
}

bool StackWalker::set_local(int local, Word bits) {
  if (frame().kind() != Kind::kInterpreted || frames_.is_frozen()) return false;
  frame().interpreted().slots()[slot_of_local(*activation_.method->info, local)] = bits;
  return true;
}

bool walk_interrupted(const Thread& thread, const ucontext_t& context, FunctionRef<bool(const Activation&)> visit) {
  const InterruptedState state = state_of(context);
  const Frame newest = interrupted_frame(thread, state);
  if (newest.kind() == Kind::kEnd) return false;
  FrameWalker frames(thread, newest, nullptr);
  const bool runs_generated_code = thread.frames.anchor.load(std::memory_order_relaxed) == nullptr;
  if (!runs_generated_code && !thread.is_caught_up()) frames.avoid_heap();
  for (bool goes_on = true; goes_on && frames.next();) {
    const Frame& frame = frames.frame();
    const bool is_running = frame.sp() == state.sp;
    if (frame.kind() == Kind::kNative) {
      goes_on = visit({&frame.native_method(), -1, Tier::kNative});
    } else if (frame.kind() == Kind::kInterpreted) {
      // The frame's own record is as old as its last call. The register is newer, except just after a return.
      const InterpretedFrame& interpreted = frame.interpreted();
      const std::span<const Op> ops = interpreted.body->code.ops;
      const bool register_is_valid = is_running && state.interpreter_op - address_of(ops.data()) < ops.size_bytes();
      goes_on =
          visit(activation_of(interpreted, register_is_valid ? pointer_to<Op>(state.interpreter_op) : interpreted.op));
    } else if (frame.kind() == Kind::kCompiled) {
      const CompiledCode& code = frame.code();
      Position position = code.position_at(is_running ? frame.pc() : frame.pc() - 1);
      while ((goes_on = visit(activation_of(code, position))) && position.scope != 0) {
        position = code.scopes[position.scope].call;
      }
    }
  }
  return true;
}

void visit_frame_roots(const Thread& thread, FunctionRef<void(Object*&)> visit) {
  for (Frame frame = Frame::top(thread); frame.kind() != Kind::kEnd; frame = frame.caller()) {
    for_each_reference(frame, [&](Word& word) { visit(reinterpret_cast<Object*&>(word)); });
  }
}

}  // namespace godwit::vm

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

void for_each_reference_slot(const Frame& frame, FunctionRef<void(Slot)> visit) {
  Body& body = *frame.interpreted().body;
  const Moment moment = frame.is_newest() ? Moment::kBefore : Moment::kDuring;
  body.liveness().for_each_live(body.code.index_of(frame.interpreted().op), moment, [&](Slot slot, ValueKind kind) {
    if (kind == ValueKind::kReference) visit(slot);
  });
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

StackWalker::StackWalker(const Thread& thread) : frame_(Frame::top(thread)) {}

bool StackWalker::next() {
  if (frame_.kind() == Kind::kEnd) return false;
  if (position_.scope != 0) {
    position_ = frame_.code().scopes[position_.scope].call;
  } else {
    if (std::exchange(started_, true)) frame_ = frame_.caller();
    while (frame_.kind() == Kind::kEntry) frame_ = frame_.caller();
    if (frame_.kind() == Kind::kEnd) return false;
    if (frame_.kind() == Kind::kCompiled) position_ = frame_.safepoint().position;
  }
  read_activation();
  return true;
}

void StackWalker::read_activation() {
  switch (frame_.kind()) {
    case Kind::kInterpreted: activation_ = activation_of(frame_.interpreted(), frame_.interpreted().op); break;
    case Kind::kCompiled: activation_ = activation_of(frame_.code(), position_); break;
    default: activation_ = {&frame_.native_method(), -1, Tier::kNative};
  }
}

Object* StackWalker::reference_in_local(int local) const {
  const Slot wanted = slot_of_local(*activation_.method->info, local);
  Word found = 0;
  if (frame_.kind() == Kind::kInterpreted) {
    for_each_reference_slot(frame_, [&](Slot slot) {
      if (slot == wanted) found = frame_.interpreted().slots()[slot];
    });
  } else if (frame_.kind() == Kind::kCompiled) {
    const CompiledCode& code = frame_.code();
    for (const SlotValue& value : code.values_at(frame_.safepoint())) {
      if (value.depth == code.scopes[position_.scope].depth && value.slot == wanted) {
        found = value_at(frame_, value.location);
      }
    }
  }
  return pointer_to<Object>(found);
}

bool walk_interrupted(const Thread& thread, const ucontext_t& context, FunctionRef<bool(const Activation&)> visit) {
  const InterruptedState state = state_of(context);
  Frame frame = interrupted_frame(thread, state);
  if (frame.kind() == Kind::kEnd) return false;
  for (bool goes_on = true; goes_on && frame.kind() != Kind::kEnd; frame = frame.caller()) {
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
  const auto visit_word = [&](Word& word) {
    if (word != 0) visit(reinterpret_cast<Object*&>(word));
  };
  for (Frame frame = Frame::top(thread); frame.kind() != Kind::kEnd; frame = frame.caller()) {
    if (frame.kind() == Kind::kInterpreted) {
      for_each_reference_slot(frame, [&](Slot slot) { visit_word(frame.interpreted().slots()[slot]); });
    } else if (frame.kind() == Kind::kCompiled) {
      for (const Location location : frame.code().references_at(frame.safepoint()))
        visit_word(place_of(frame, location));
    }
  }
}

}  // namespace godwit::vm

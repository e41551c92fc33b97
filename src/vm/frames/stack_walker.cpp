#include "vm/frames/stack_walker.h"

#include "vm/frames/locations.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

Activation activation_of(const Frame& frame, const Op* op) {
  if (frame.kind() == Frame::Kind::kNative) return {&frame.native_method(), -1, Tier::kNative};
  const Body& body = *frame.interpreted().body;
  return {body.method, body.bci_of(body.code.index_of(op != nullptr ? op : frame.interpreted().op)),
          Tier::kInterpreted};
}

Activation activation_of(const CompiledCode& code, Position position) {
  const Body& body = *code.scopes[position.scope].body;
  return {body.method, body.bci_of(position.op), position.scope == 0 ? Tier::kCompiled : Tier::kInlined};
}

bool StackWalker::next() {
  if (position_.scope != 0) {
    position_ = frames_.frame().code().scopes[position_.scope].call;
  } else {
    if (!frames_.next()) return false;
    if (frames_.frame().kind() == Frame::Kind::kCompiled) position_ = frames_.frame().safepoint().position;
  }
  activation_ =
      frame().kind() == Frame::Kind::kCompiled ? activation_of(frame().code(), position_) : activation_of(frame());
  return true;
}

Body* StackWalker::body() const {
  switch (frame().kind()) {
    case Frame::Kind::kInterpreted: return frame().interpreted().body;
    case Frame::Kind::kCompiled: return frame().code().scopes[position_.scope].body;
    default: return nullptr;
  }
}

std::optional<LocalValue> StackWalker::local(int local) const {
  if (body() == nullptr) return std::nullopt;
  const Slot wanted = slot_of_local(*activation_.method->info, local);
  const bool is_interpreted = frame().kind() == Frame::Kind::kInterpreted;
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
  if (frame().kind() != Frame::Kind::kInterpreted || frames_.is_frozen()) return false;
  frame().interpreted().slots()[slot_of_local(*activation_.method->info, local)] = bits;
  return true;
}

void visit_frame_roots(const Thread& thread, FunctionRef<void(Object*&)> visit) {
  for (Frame frame = Frame::top(thread); frame.kind() != Frame::Kind::kEnd; frame = frame.caller()) {
    for_each_reference(frame, [&](Word& word) { visit(reinterpret_cast<Object*&>(word)); });
  }
}

}  // namespace godwit::vm

#include "vm/verifier/type_frame.h"

#include <algorithm>

namespace godwit::vm::verifier {

TypeFrame TypeFrame::on_entry(std::span<const SlotType> arguments) {
  TypeFrame frame;
  for (const SlotType argument : arguments) frame.store(frame.locals.size(), argument);
  frame.this_is_uninitialized = frame.local(0) == kUninitializedThis;
  return frame;
}

void TypeFrame::store(std::size_t index, SlotType type) {
  if (index > 0 && local(index - 1).is_wide()) set_local(index - 1, kTop);
  if (local(index + type.slots()) == kSecondHalf) set_local(index + type.slots(), kTop);
  set_local(index, type);
  if (type.is_wide()) set_local(index + 1, kSecondHalf);
}

void TypeFrame::replace(SlotType old_type, SlotType new_type) {
  std::ranges::replace(stack, old_type, new_type);
  for (std::size_t i = 0; i < locals.size(); ++i) {
    if (locals[i] == old_type) set_local(i, new_type);
  }
}

void TypeFrame::set_local(std::size_t index, SlotType type) {
  if (index >= locals.size()) locals.resize(index + 1);
  locals[index] = type;
  locals_changed = true;
  for (ActiveSubroutine& subroutine : subroutines) subroutine.written[index] = true;
}

}  // namespace godwit::vm::verifier

// The frames that a method's StackMapTable declares (JVMS 4.7.4).
#pragma once

#include <vector>

#include "base/arena.h"
#include "vm/verifier/method_code.h"

namespace godwit::vm::verifier {

/// A list of types, linked from the last to the first. The table gives most frames as a small change to the one before,
/// so sharing the unchanged part keeps all of them within a constant factor of the table's size.
struct DeclaredTypes {
  const DeclaredTypes* previous;  // Null in the empty list, which has no `last`.
  SlotType last;
  std::uint32_t slots;
  bool has_uninitialized_this;

  /// Visits each type with the index of its first slot.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const DeclaredTypes* list = this; list->previous != nullptr; list = list->previous) {
      visit(list->previous->slots, list->last);
    }
  }
};

struct DeclaredFrame {
  Bci bci;
  const DeclaredTypes* locals;
  const DeclaredTypes* stack;

  bool this_is_uninitialized() const { return locals->has_uninitialized_this || stack->has_uninitialized_this; }
};

/// In the order of their indexes, each of which starts an instruction. Rejects the method if the table is malformed.
std::vector<DeclaredFrame> read_stack_maps(MethodCode& method, Arena& arena);

}  // namespace godwit::vm::verifier

// The types in a method's local variables and on its operand stack, at one point in its code.
#pragma once

#include <vector>

#include "vm/verifier/slot_type.h"

namespace godwit::vm::verifier {

/// A subroutine that every path to this point has entered and not left.
struct ActiveSubroutine {
  Bci entry;
  std::vector<bool> written;  // By local variable: whether some path from the entry has changed it.
};

/// A long or a double is followed by kSecondHalf, in both lists.
struct TypeFrame {
  std::vector<SlotType> locals;  // Those beyond the end are kTop.
  std::vector<SlotType> stack;
  /// In a constructor that has not yet called another one.
  bool this_is_uninitialized = false;
  /// Outermost first.
  std::vector<ActiveSubroutine> subroutines;
  /// Set by each change, so that exception handlers need not be looked at for every instruction.
  bool locals_changed = true;

  static TypeFrame on_entry(std::span<const SlotType> arguments);

  SlotType local(std::size_t index) const { return index < locals.size() ? locals[index] : kTop; }
  /// Also destroys a long or a double of which it overwrites a half.
  void store(std::size_t index, SlotType type);
  /// Wherever it stands.
  void replace(SlotType old_type, SlotType new_type);
  /// One slot alone.
  void set_local(std::size_t index, SlotType type);
};

}  // namespace godwit::vm::verifier

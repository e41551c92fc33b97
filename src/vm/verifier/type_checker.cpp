#include "vm/verifier/type_checker.h"

#include <algorithm>

#include "vm/verifier/effects.h"
#include "vm/verifier/stack_maps.h"

namespace godwit::vm::verifier {
namespace {

void expand(const DeclaredTypes& declared, std::vector<SlotType>& slots) {
  slots.assign(declared.slots, kSecondHalf);
  declared.for_each([&](std::size_t index, SlotType type) { slots[index] = type; });
}

class TypeChecker {
 public:
  explicit TypeChecker(MethodCode& method)
      : method_(method), declared_(read_stack_maps(method, arena_)), frame_(TypeFrame::on_entry(method.arguments())) {}

  void check() {
    method_.check_operands();
    auto next_declared = declared_.begin();
    bool falls_through = true;
    for (const Instruction& instruction : method_.instructions()) {
      method_.move_to(instruction.bci);
      if (next_declared != declared_.end() && next_declared->bci == instruction.bci) {
        if (falls_through) check_arrival(*next_declared, frame_.stack);
        adopt(*next_declared++);
      } else if (!falls_through) {
        reject("there is no stack map frame for code that follows a jump");
      }
      check(instruction);
      falls_through = instruction.falls_through();
    }
    if (falls_through) reject("control runs off the end of the code");
  }

 private:
  void check(const Instruction& instruction) {
    if (instruction.code == Bytecode::kJsr || instruction.code == Bytecode::kRet) {
      reject("stack maps cannot describe a subroutine");
    }
    if (frame_.locals_changed || method_.starts_try_block(instruction.bci)) check_handlers(instruction.bci);
    apply_effect(method_, instruction, frame_);
    // A constructor that throws may have done any part of its work, so its handlers must accept both states.
    if (frame_.locals_changed && instruction.code == Bytecode::kInvokespecial) check_handlers(instruction.bci);
    method_.for_each_target(instruction, [&](Bci target) { check_arrival(declared_at(target), frame_.stack); });
  }

  void check_handlers(Bci bci) {
    method_.for_each_handler(bci,
                             [&](Bci handler, SlotType caught) { check_arrival(declared_at(handler), {&caught, 1}); });
    frame_.locals_changed = false;
  }

  const DeclaredFrame& declared_at(Bci target) const {
    const auto found = std::ranges::lower_bound(declared_, target, {}, &DeclaredFrame::bci);
    if (found == declared_.end() || found->bci != target) reject("there is no stack map frame for bytecode {}", target);
    return *found;
  }

  void check_arrival(const DeclaredFrame& target, std::span<const SlotType> stack) const {
    if (stack.size() != target.stack->slots) {
      reject("the operand stack has {} slots, but the stack map frame for bytecode {} has {}", stack.size(), target.bci,
             target.stack->slots);
    }
    TypeSystem& types = method_.types();
    const auto require = [&](SlotType found, SlotType wanted, std::string_view place, std::size_t index) {
      if (types.is_assignable(found, wanted)) return;
      reject("{} {} holds {}, but the stack map frame for bytecode {} has {}", place, index, types.describe(found),
             target.bci, types.describe(wanted));
    };
    target.locals->for_each([&](std::size_t i, SlotType type) { require(frame_.local(i), type, "local variable", i); });
    target.stack->for_each([&](std::size_t i, SlotType type) { require(stack[i], type, "stack slot", i); });
    if (frame_.this_is_uninitialized && !target.this_is_uninitialized()) {
      reject("this is uninitialized, but not in the stack map frame for bytecode {}", target.bci);
    }
  }

  void adopt(const DeclaredFrame& declared) {
    expand(*declared.locals, frame_.locals);
    expand(*declared.stack, frame_.stack);
    frame_.this_is_uninitialized = declared.this_is_uninitialized();
    frame_.locals_changed = true;
  }

  MethodCode& method_;
  Arena arena_;
  std::vector<DeclaredFrame> declared_;
  TypeFrame frame_;
};

}  // namespace

void check_types(MethodCode& method) {
  method.check_handlers();
  method.check_variable_table();
  TypeChecker(method).check();
}

}  // namespace godwit::vm::verifier

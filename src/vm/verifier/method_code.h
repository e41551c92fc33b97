// A method's code, decoded and checked against the static constraints (JVMS 4.9.1).
#pragma once

#include <vector>

#include "vm/verifier/rejection.h"
#include "vm/verifier/type_system.h"

namespace godwit::vm::verifier {

class MethodCode : Pinned {
 public:
  MethodCode(TypeSystem& types, const MethodInfo& method);

  /// Comes before everything below.
  void decode_all();

  // Of two faults the first to be checked decides the class of the error, so each verifier has HotSpot's order.
  void check_operands();
  void check_handlers();
  void check_variable_table();

  TypeSystem& types() const { return types_; }
  const MethodInfo& method() const { return method_; }
  const Code& code() const { return *method_.code; }
  const Signature& signature() const { return signature_; }
  bool is_constructor() const { return method_.name == "<init>"; }
  /// The types of the receiver, if there is one, and of the parameters. A long or a double counts once.
  std::vector<SlotType> arguments() const;

  std::span<const Instruction> instructions() const { return instructions_; }
  /// Null if none starts there.
  const Instruction* at(Bci bci) const {
    return static_cast<std::size_t>(bci) < places_.size() ? places_[bci].instruction : nullptr;
  }
  /// Whether a jump, a handler or the return from a subroutine leads there.
  bool is_target(Bci bci) const { return places_[bci].is_target; }
  bool starts_try_block(Bci bci) const { return places_[bci].starts_try_block; }

  /// The targets of a branch or a switch.
  template <typename Visit>
  void for_each_target(const Instruction& instruction, Visit visit) const {
    if (instruction.is_branch() || instruction.is_switch()) visit(instruction.operand);
    if (instruction.is_switch()) {
      for_each_case(code().bytecode, instruction, [&](std::int32_t /*key*/, Bci target) { visit(target); });
    }
  }

  /// Visits the start and the exception's type of each handler that covers `bci`.
  template <typename Visit>
  void for_each_handler(Bci bci, Visit visit) const {
    for (const ExceptionHandler& handler : code().handlers) {
      if (bci >= handler.start && bci < handler.end) visit(Bci{handler.handler}, caught_by(handler));
    }
  }

  /// Where a Rejection happened.
  Bci position() const { return position_; }
  void move_to(Bci bci) { position_ = bci; }

 private:
  struct Place {
    const Instruction* instruction = nullptr;
    bool is_target = false;
    bool starts_try_block = false;
  };

  SlotType caught_by(const ExceptionHandler& handler) const;
  bool is_boundary(Bci bci) const { return at(bci) != nullptr || bci == std::ssize(places_); }
  void check_operands(const Instruction& instruction);
  void check_local(const Instruction& instruction, int slots) const;
  void check_constant(const Instruction& instruction) const;
  void check_class_operand(const Instruction& instruction) const;
  void check_call(const Instruction& instruction) const;
  void check_switch(const Instruction& instruction) const;
  void check_handler(const ExceptionHandler& handler);
  void mark_target(Bci target);
  int version() const { return types_.file().major_version; }

  TypeSystem& types_;
  const MethodInfo& method_;
  Signature signature_;
  std::vector<Instruction> instructions_;
  std::vector<Place> places_;  // By bytecode index.
  Bci position_ = 0;
};

}  // namespace godwit::vm::verifier

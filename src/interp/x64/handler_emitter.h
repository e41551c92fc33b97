// The interpreter's view for templates: every operand is decoded at run time, and every check is made.
#pragma once

#include "codegen/x64/emitter.h"
#include "codegen/x64/stubs.h"
#include "vm/code/body.h"
#include "vm/frames/frame.h"

namespace godwit::interp {

namespace x86 = codegen::x86;
using codegen::Check;
using codegen::Gp;
using codegen::Label;
using codegen::Mem;
using codegen::Operand;
using codegen::Xmm;

// Both are loaded from the frame again after each call.
inline constexpr x86::Gpq kOp = x86::r14;
inline constexpr x86::Gpq kBody = x86::r13;

inline Mem saved_op() { return codegen::word_at(x86::rsp, offsetof(vm::InterpretedFrame, op)); }
inline Mem saved_body() { return codegen::word_at(x86::rsp, offsetof(vm::InterpretedFrame, body)); }
inline Mem frame_bytes() { return codegen::int_at(kBody, offsetof(vm::Body, frame_bytes)); }
inline Mem slot_at(const Gp& index) { return x86::qword_ptr(x86::rsp, index, 3, sizeof(vm::InterpretedFrame)); }
inline Mem buffered_argument(const Gp& index) {
  return x86::qword_ptr(codegen::kThread, index, 3, offsetof(vm::Thread, arguments));
}

class HandlerEmitter final : public codegen::Emitter {
 public:
  HandlerEmitter(codegen::Assembler& assembler, Address dispatch_table);

  /// Where a call of an interpreted method goes.
  Label method_entry() const { return method_entry_; }
  /// For all operations that begin with the same 16 bits.
  void write_handler(const vm::Op& pattern);
  /// What follows a call: stores rax as the result of the frame's operation, and goes on with the next.
  void finish_call();
  /// Goes on with the frame's operation.
  void resume();

  Gp gp(int input) override;
  Xmm xmm(int input) override;
  Operand any(int input, vm::Type input_type) override;
  std::optional<Word> constant(int /*input*/) override { return std::nullopt; }
  Operand immediate() override;
  Gp result() override;
  Gp result_from(int input) override;
  Xmm xmm_result() override;
  bool needs(Check /*check*/) override { return true; }
  Label fault(Check check) override;
  Operand link() override;
  Mem site(std::size_t offset) override;
  bool profiles() override { return profiles_; }
  void count(std::size_t counter, codegen::VmFunction on_limit) override;
  void branch(codegen::CondCode condition) override;
  void jump_to_case() override;
  void leave() override;
  void pass_arguments() override;
  void call(const Operand& target) override;
  void call_vm(codegen::VmFunction function) override;
  using Emitter::call_vm;

 private:
  /// Returns false for an operation that has a shared template.
  bool write_own_operation();
  void step_over_dormant_probe();
  bool is_forwarded(int input, bool as_vector) const {
    return input == forwarded_input_ && as_vector == is_forwarded_vector_;
  }
  void take_forwarded(const Operand& source);
  Mem input_slot(int input, const Gp& index);
  void store_result(const Operand& value);
  void reload_registers();
  void note_branch(std::size_t outcome);
  void take_jump();
  void take_counted_jump();
  void dispatch();
  void dispatch_next();

  Address dispatch_table_;
  bool profiles_;
  std::array<Label, codegen::kThrowingChecks> faults_;
  Label method_entry_ = as.newLabel();

  // The handler that is being written.
  vm::Form form_{};
  int forwarded_input_ = -1;  // It is in its register from the start.
  bool is_forwarded_vector_ = false;
  Operand result_;
  bool has_ended_ = false;
};

}  // namespace godwit::interp

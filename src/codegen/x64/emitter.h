// What a template sees of the operation that it writes code for.
//
// One template for each operation serves both tiers. The interpreter runs it once, with operands that it decodes at run
// time. The compiler runs it for each use, with operands that it knows to be registers, spill slots or constants.
//
// Rules for a template:
// - Ask for every operand, and for the result, before the first branch: asking may write moves.
// - Call `link` before any other request, since linking is a safepoint.
// - Leave inputs as they are. Keep the upper half of an int result zero.
// - Make every check before writing the result or changing the heap: a failed check starts the operation again.
// - After `call_vm` the operation is done, but for taking its result from rax.
#pragma once

#include <optional>

#include "codegen/vm_calls.h"
#include "codegen/x64/assembler.h"
#include "vm/code/opcodes.h"

namespace godwit::codegen {

class Emitter : Pinned {
 public:
  Assembler& as;
  vm::Opcode code{};
  vm::Type type{};

  explicit Emitter(Assembler& assembler) : as(assembler) {}
  virtual ~Emitter() = default;

  // Inputs, by position.

  /// The whole register.
  virtual Gp gp(int input) = 0;
  virtual Xmm xmm(int input) = 0;
  /// Whatever is cheapest, of the width of `input_type`: a register, memory or an immediate of 32 bits.
  virtual Operand any(int input, vm::Type input_type) = 0;
  /// The bits of a primitive or null that the compiler knows.
  virtual std::optional<Word> constant(int input) = 0;
  /// The operation's own immediate.
  virtual Operand immediate() = 0;

  // The result.

  /// A register that is none of the inputs'.
  virtual Gp result() = 0;
  /// A register that starts out with the input's value.
  virtual Gp result_from(int input) = 0;
  /// This may be an input's register, so it is written by the last instruction that reads the inputs.
  virtual Xmm xmm_result() = 0;

  // Checks.

  /// False where the compiler has proved the check needless.
  virtual bool needs(Check check) = 0;
  /// Where to jump if it fails.
  virtual Label fault(Check check) = 0;

  // The operation's Site.

  /// Its value, as an immediate of 64 bits or in rcx.
  virtual Operand link() = 0;
  /// One of its members. Uses rdx.
  virtual Mem site(std::size_t offset) = 0;
  /// Whether the code records a profile.
  virtual bool profiles() = 0;
  /// Counts one in the Body's Counter at this offset, and calls `on_limit` if that reaches its limit.
  virtual void count(std::size_t counter, VmFunction on_limit) = 0;

  // Control.

  /// Takes the operation's jump if the flags say so.
  virtual void branch(CondCode condition) = 0;
  /// To the Case whose number is in rax.
  virtual void jump_to_case() = 0;
  /// Returns from the method, with what is in rax.
  virtual void leave() = 0;
  /// Puts the inputs where a callee expects them. Only rcx survives.
  virtual void pass_arguments() = 0;
  /// Ends the operation with a call whose result is the operation's.
  virtual void call(const Operand& target) = 0;

  /// Calls C++, at a safepoint. Each argument is a register or a small immediate.
  template <auto kFunction, typename... Args>
  void call_vm(const Args&... arguments) {
    [[maybe_unused]] std::size_t index = 0;
    (as.emit(x86::Inst::kIdMov, vm_argument(index++), arguments), ...);
    call_vm(kVmFunction<kFunction>);
  }
  virtual void call_vm(VmFunction function) = 0;
};

/// Runs the template for `emitter.code`.
void emit_operation(Emitter& emitter);

/// Loads the site's value, linking it first if need be. With `only_for`, a null in that register links nothing.
void load_link(Emitter& emitter, const Gp& target, const std::optional<Gp>& only_for);

/// Loads from a gc::Slot, through the load barrier. `target` is no part of the address.
void load_reference(Assembler& as, const Gp& target, const Mem& slot);

}  // namespace godwit::codegen

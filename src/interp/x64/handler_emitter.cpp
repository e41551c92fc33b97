#include "interp/x64/handler_emitter.h"

#include "base/options.h"
#include "vm/probes/probe.h"

namespace godwit::interp {
namespace {

using codegen::Assembler;
using codegen::int_at;
using codegen::kArgumentRegisters;
using codegen::with_size;
using codegen::word_at;
using vm::Form;
using vm::Op;
using vm::Opcode;
using vm::Trait;
using x86::eax;
using x86::rax;
using x86::rcx;
using x86::rdx;

constexpr x86::Gpq kResult = x86::rbx;
constexpr Xmm kFloatingResult = x86::xmm4;

Mem input_field(int input) { return x86::word_ptr(kOp, offsetof(Op, inputs) + input * sizeof(vm::Slot)); }
Mem immediate_field() { return with_size(input_field(2), sizeof(std::int32_t)); }

}  // namespace

HandlerEmitter::HandlerEmitter(Assembler& assembler, Address dispatch_table)
    : Emitter(assembler),
      dispatch_table_(dispatch_table),
      profiles_(options().execution_mode != ExecutionMode::kInterpreted) {
  for (int check = 0; check < codegen::kThrowingChecks; ++check) {
    faults_[check] = as.newLabel();
    const Assembler::Cold cold(as, faults_[check]);
    call_vm<codegen::slow::throw_fault>(codegen::Imm(check));
  }
}

void HandlerEmitter::write_handler(const Op& pattern) {
  code = pattern.code;
  type = pattern.has(Trait::kAnyType) ? vm::Type::kLong : pattern.type;
  form_ = pattern.form;
  result_.reset();
  has_ended_ = false;
  forwarded_input_ = pattern.forwarded - 1;
  if (forwarded_input_ >= 0) {
    const vm::opcode_table::Row& row = about(code);
    is_forwarded_vector_ = !row.takes_list() && uses_vector(code, vm::operand_type(row.inputs[forwarded_input_], type));
    take_forwarded(is_forwarded_vector_ ? Operand(kFloatingResult) : Operand(kResult));
  }
  if (code == Opcode::kProbe) step_over_dormant_probe();
  if (!write_own_operation()) emit_operation(*this);
  if (has_ended_) return;
  if (!result_.isNone()) store_result(result_);
  dispatch_next();
}

void HandlerEmitter::take_forwarded(const Operand& source) {
  if (!is_forwarded_vector_) {
    as.emit(x86::Inst::kIdMov, kArgumentRegisters[forwarded_input_], source);
  } else {
    as.emit(source.isMem() ? x86::Inst::kIdVmovsd : x86::Inst::kIdVmovaps, x86::xmm(forwarded_input_), source);
  }
}

/// The compiler decides this as it reads the probe.
void HandlerEmitter::step_over_dormant_probe() {
  const Label awake = as.newLabel();
  as.mov(eax, with_size(site(sizeof(vm::Site) + offsetof(vm::Probe, state)), sizeof(std::uint32_t)));
  as.cmp(eax, int_at(codegen::kThread, offsetof(vm::Thread, probe_epoch)));
  as.short_().jne(awake);
  dispatch_next();
  as.bind(awake);
  has_ended_ = false;
}

/// The compiler writes no code for these: to it they are the shape of the graph.
bool HandlerEmitter::write_own_operation() {
  switch (code) {
    case Opcode::kMove: result_from(0); break;
    case Opcode::kConst: as.mov(result(), with_size(input_field(0), kWordSize)); break;
    case Opcode::kCatch:
      as.mov(result(), GW_THREAD(thrown));
      as.mov(GW_THREAD(thrown), 0);
      break;
    case Opcode::kCase: take_counted_jump(); break;
    case Opcode::kGoto: take_jump(); break;
    default: return false;
  }
  return true;
}

// Operands.

Mem HandlerEmitter::input_slot(int input, const Gp& index) {
  as.movzx(index.r32(), input_field(input));
  return slot_at(index);
}

Gp HandlerEmitter::gp(int input) {
  const Gp& reg = kArgumentRegisters[input];
  if (is_forwarded(input, false)) return reg;
  if (form_ != Form::kImmediate || input != 1) {
    as.mov(reg, input_slot(input, reg));
  } else if (about(code).has(Trait::kJumps)) {
    as.movsx(reg, input_field(1));
  } else {
    as.movsxd(reg, immediate_field());
  }
  return reg;
}

Xmm HandlerEmitter::xmm(int input) {
  if (!is_forwarded(input, true)) as.vmovsd(x86::xmm(input), input_slot(input, kArgumentRegisters[input]));
  return x86::xmm(input);
}

Operand HandlerEmitter::any(int input, vm::Type input_type) {
  if (is_forwarded(input, true)) return xmm(input);
  if (is_forwarded(input, false) || (form_ == Form::kImmediate && input == 1))
    return codegen::sized(gp(input), input_type);
  return with_size(input_slot(input, kArgumentRegisters[input]), 1U << size_shift_of(input_type));
}

Operand HandlerEmitter::immediate() { return immediate_field(); }

Gp HandlerEmitter::result() {
  result_ = kResult;
  return kResult;
}

Gp HandlerEmitter::result_from(int input) {
  if (!is_forwarded(input, false)) as.mov(kResult, input_slot(input, kResult));
  return result();
}

Xmm HandlerEmitter::xmm_result() {
  result_ = kFloatingResult;
  return kFloatingResult;
}

void HandlerEmitter::store_result(const Operand& value) {
  as.movzx(x86::ecx, x86::word_ptr(kOp, offsetof(Op, result)));
  as.emit(x86::Reg::isGp(value) ? x86::Inst::kIdMov : x86::Inst::kIdVmovsd, slot_at(rcx), value);
}

// Sites and counters.

Label HandlerEmitter::fault(Check check) { return faults_[static_cast<std::size_t>(check)]; }

Operand HandlerEmitter::link() {
  if (about(code).has(Trait::kLinks)) {
    const bool skips_null = code == Opcode::kCheckCast || code == Opcode::kInstanceOf;
    load_link(*this, rcx, skips_null ? std::optional(gp(0)) : std::nullopt);
  } else {  // The last of a range of arguments.
    as.movzx(eax, input_field(0));
    as.movzx(x86::ecx, input_field(1));
    as.add(eax, x86::ecx);
    as.mov(rcx, slot_at(rax).cloneAdjusted(-static_cast<int>(kWordSize)));
  }
  return rcx;
}

Mem HandlerEmitter::site(std::size_t offset) {
  as.mov(x86::edx, int_at(kOp, offsetof(Op, site)));
  return x86::qword_ptr(kBody, rdx, 0, static_cast<std::int32_t>(offset));
}

void HandlerEmitter::count(std::size_t counter, codegen::VmFunction on_limit) {
  if (!profiles_) return;
  const Label hot = as.newLabel();
  const Mem count = word_at(kBody, counter + offsetof(vm::Counter, count));
  as.mov(rax, count);
  as.inc(rax);
  as.mov(count, rax);
  as.cmp(rax, word_at(kBody, counter + offsetof(vm::Counter, limit)));
  as.jae(hot);
  const Label done = as.here();
  const Assembler::Cold cold(as, hot);
  call_vm(on_limit);
  as.jmp(done);
}

void HandlerEmitter::note_branch(std::size_t outcome) {
  if (profiles_) as.inc(site(outcome));
}

// Control.

void HandlerEmitter::dispatch() {
  as.movzx(eax, x86::word_ptr(kOp));
  as.jmp(x86::qword_ptr(dispatch_table_, rax, 3));
  has_ended_ = true;
}

void HandlerEmitter::dispatch_next() {
  as.add(kOp, sizeof(Op));
  dispatch();
}

void HandlerEmitter::take_jump() {
  as.movsxd(rax, immediate_field());
  as.add(kOp, rax);
  dispatch();
}

void HandlerEmitter::branch(codegen::CondCode condition) {
  const Label taken = as.newLabel();
  as.short_().j(condition, taken);
  note_branch(offsetof(vm::BranchProfile, not_taken));
  dispatch_next();
  as.bind(taken);
  take_counted_jump();
}

void HandlerEmitter::jump_to_case() {
  as.shl(rax, std::countr_zero(sizeof(Op)));
  as.lea(kOp, x86::ptr(kOp, rax, 0, sizeof(Op)));
  take_counted_jump();
}

void HandlerEmitter::take_counted_jump() {
  note_branch(offsetof(vm::BranchProfile, taken));
  take_jump();
}

void HandlerEmitter::leave() {
  const Label unusual = as.newLabel();
  as.cmp(frame_bytes(), vm::InterpretedFrame::kUsualBytes);
  as.short_().jne(unusual);
  as.add(x86::rsp, vm::InterpretedFrame::kUsualBytes);
  as.ret();
  as.bind(unusual);
  as.mov(x86::ecx, frame_bytes());
  as.add(x86::rsp, rcx);
  as.ret();
  has_ended_ = true;
}

void HandlerEmitter::pass_arguments() {
  if (form_ == Form::kSlots) {
    // An input that the call does not have is slot 0, so loading all four is harmless and saves a branch.
    for (int input = 0; input < Op::kInlineInputs; ++input) gp(input);
    return;
  }
  as.movzx(eax, input_field(0));
  as.lea(rax, slot_at(rax));
  as.movzx(x86::edx, input_field(1));
  const Label next = as.here();
  as.dec(x86::edx);
  as.mov(kResult, x86::qword_ptr(rax, rdx, 3));
  as.mov(buffered_argument(rdx), kResult);
  as.jnz(next);
  load_argument_registers(as);
}

void HandlerEmitter::call(const Operand& target) {
  as.mov(saved_op(), kOp);
  // A test and a direct call are quicker than an indirect call that has had many targets.
  const Label elsewhere = as.newLabel();
  as.lea(kResult, x86::ptr(method_entry_));
  as.emit(x86::Inst::kIdCmp, kResult, target);
  as.short_().jne(elsewhere);
  as.call(method_entry_);
  finish_call();
  as.bind(elsewhere);
  as.emit(x86::Inst::kIdCall, target);
  finish_call();
}

void HandlerEmitter::reload_registers() {
  as.mov(kOp, saved_op());
  as.mov(kBody, saved_body());
}

void HandlerEmitter::finish_call() {
  reload_registers();
  as.mov(kResult, rax);
  store_result(rax);
  dispatch_next();
}

void HandlerEmitter::resume() {
  reload_registers();
  constexpr int kForwardedShift = 14;
  const Label ready = as.newLabel();
  as.movzx(eax, x86::word_ptr(kOp));
  as.shr(eax, kForwardedShift);
  as.short_().jz(ready);
  as.movzx(eax, x86::word_ptr(kOp, rax, 1, offsetof(Op, inputs) - sizeof(vm::Slot)));
  as.mov(kResult, slot_at(rax));
  as.vmovq(kFloatingResult, kResult);
  as.bind(ready);
  dispatch();
}

void HandlerEmitter::call_vm(codegen::VmFunction function) {
  as.mov(saved_op(), kOp);
  as.load_constant(rax, address_of(function));
  as.call_code(codegen::stubs().call_vm);
  // It may have moved.
  if (forwarded_input_ >= 0) take_forwarded(input_slot(forwarded_input_, kArgumentRegisters[forwarded_input_]));
}

}  // namespace godwit::interp

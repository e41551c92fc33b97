// Branches, polls, calls and returns.

#include "codegen/x64/templates.h"
#include "vm/classes/class.h"
#include "vm/code/body.h"
#include "vm/probes/probe.h"

namespace godwit::codegen {
namespace {

using vm::Dispatch;
using vm::Method;

constexpr Gp kReceiver = kArgumentRegisters[0];

template <auto kSlowPath>
void poll(Emitter& e) {
  const Label wanted = e.as.newLabel();
  e.as.cmp(rsp, GW_THREAD(poll_limit));
  e.as.jb(wanted);
  const Label done = e.as.here();
  const Cold cold(e.as, wanted);
  e.call_vm<kSlowPath>();
  e.as.jmp(done);
}

void count(Emitter& e) {
  const Operand counter = e.immediate();
  e.as.mov(rax, GW_THREAD(counters.array));
  if (counter.isImm()) return static_cast<void>(e.as.add(word_at(rax, counter.as<Imm>().value() * kWordSize), 1));
  e.as.move(x86::ecx, counter);
  e.as.add(x86::qword_ptr(rax, rcx, 3), 1);
}

void branch(Emitter& e, CondCode condition) {
  const Gp left = sized(e.gp(0), e.type);
  if (e.constant(1) == 0) {
    e.as.test(left, left);
  } else {
    e.as.emit(Inst::kIdCmp, left, e.any(1, e.type));
  }
  e.branch(condition);
}

void pick_case(Emitter& e) {
  const Gp index = e.gp(0).r32();
  e.as.move(eax, e.immediate());
  e.as.cmp(index, eax);
  e.as.cmovb(eax, index);
  e.jump_to_case();
}

void return_value(Emitter& e) {
  if (is_floating(e.type)) {
    e.as.vmovq(rax, e.xmm(0));
  } else if (const std::optional<Word> bits = e.constant(0)) {
    e.as.load_constant(rax, *bits);
  } else {
    e.as.mov(rax, e.gp(0));
  }
  e.leave();
}

// Calls. Once the arguments are passed, every register that is no argument's is free.

/// The receiver's class is in eax.
void record_receiver(Emitter& e) {
  Assembler& as = e.as;
  const Label other = as.newLabel();
  const Mem first = with_size(e.site(offsetof(vm::Site, receivers)), 4);
  as.cmp(first, eax);
  as.jne(other);
  const Label done = as.here();

  const Cold cold(as, other);
  for (const Mem& place : {first, first.cloneAdjusted(sizeof(std::uint32_t))}) {
    const Label taken = as.newLabel();
    as.cmp(place, eax);
    as.je(done);
    as.cmp(place, 0);
    as.jne(taken);
    as.mov(place, eax);
    as.jmp(done);
    as.bind(taken);
  }
  as.mov(with_size(e.site(offsetof(vm::Site, has_more_receivers)), 1), 1);
  as.jmp(done);
}

Mem entry_of_method() { return word_at(rax, offsetof(Method, entry)); }

/// From the class in rax, finds the method for rax and its code for rdx. `index` is an immediate or a register.
void select_in_itable(Assembler& as, const Operand& resolved, const Operand& interface, const Operand& index) {
  const Label unknown = as.newLabel();
  find_itable_entry(as, interface, rdx, unknown);
  as.mov(rax, x86::qword_ptr(rax, static_cast<int>(offsetof(vm::ItableEntry, methods) - sizeof(vm::ItableEntry))));
  as.mov(rax,
         index.isImm() ? word_at(rax, index.as<Imm>().value() * kWordSize) : x86::qword_ptr(rax, index.as<Gp>(), 3));
  as.test(rax, rax);
  as.jz(unknown);
  as.mov(rdx, entry_of_method());
  const Label done = as.here();

  const Cold cold(as, unknown);
  as.move(rax, resolved);
  as.load_constant(rdx, stubs().select_and_call);
  as.jmp(done);
}

void call_known(Emitter& e, const Method& method) {
  load_class(e.as, rax, kReceiver);
  if (method.dispatch == Dispatch::kInterface) {
    select_in_itable(e.as, Imm(address_of(&method)), Imm(address_of(method.holder)), Imm(method.dispatch_index));
    return e.call(rdx);
  }
  e.as.mov(rax, word_at(rax, sizeof(vm::Class) + method.dispatch_index * kWordSize));
  e.call(entry_of_method());
}

// These two go from the resolved method in rcx, its index in rbx and the class in rax to the callee in rax and its code
// in rdx. The first takes the flags of a comparison of the method's Dispatch with kVirtual.

void select_outside_itable(Assembler& as) {
  const Label direct = as.newLabel();
  as.short_().jb(direct);
  as.mov(rcx, x86::qword_ptr(rax, x86::rbx, 3, sizeof(vm::Class)));
  as.bind(direct);
  as.mov(rax, rcx);
  as.mov(rdx, entry_of_method());
}

void select_unknown_in_itable(Assembler& as) {
  as.mov(x86::rbp, word_at(rcx, offsetof(Method, holder)));
  select_in_itable(as, rcx, x86::rbp, x86::rbx);
}

/// The resolved method is in rcx.
void call_unknown(Emitter& e) {
  Assembler& as = e.as;
  const bool expects_itable = e.code == Opcode::kInvokeInterface;
  const Label unexpected = as.newLabel();
  load_class(as, rax, kReceiver);
  if (e.profiles() && about(e.code).has(vm::Trait::kLinks)) record_receiver(e);
  as.mov(x86::ebx, int_at(rcx, offsetof(Method, dispatch_index)));
  as.cmp(byte_at(rcx, offsetof(Method, dispatch)), static_cast<int>(Dispatch::kVirtual));
  as.j(expects_itable ? CondCode::kBE : CondCode::kA, unexpected);
  (expects_itable ? select_unknown_in_itable : select_outside_itable)(as);
  const Label selected = as.here();
  {
    const Cold cold(as, unexpected);
    (expects_itable ? select_outside_itable : select_unknown_in_itable)(as);
    as.jmp(selected);
  }
  e.call(rdx);
}

void invoke(Emitter& e, bool has_receiver, bool selects) {
  const Operand link = e.link();
  if (has_receiver && e.needs(Check::kNull)) check_null(e, e.gp(0));
  e.pass_arguments();
  const Method* method = known<Method>(link);
  if (selects && method == nullptr) return call_unknown(e);
  if (selects && method->dispatch != Dispatch::kDirect) return call_known(e, *method);
  e.as.move(rax, link);
  e.call(entry_of_method());
}

void probe(Emitter& e) {
  const Operand link = e.link();
  const vm::Probe* probe = known<vm::Probe>(link);
  const vm::DirectFire direct = probe == nullptr ? nullptr : vm::direct_fire_of(*probe);
  e.pass_arguments();
  if (direct != nullptr) {
    e.as.mov(kArgumentRegisters[2], kThread);
    e.as.move(kArgumentRegisters[3], link);
    e.as.load_constant(rax, address_of(direct));
  } else {
    e.as.move(rax, link);
  }
  e.as.load_constant(rdx, direct != nullptr ? stubs().call_routine : stubs().probe);
  e.call(rdx);
}

bool emit_integer_branch(Emitter& e) {
  switch (e.code) {
    case Opcode::kIfEq: branch(e, CondCode::kE); break;
    case Opcode::kIfNe: branch(e, CondCode::kNE); break;
    case Opcode::kIfLt: branch(e, CondCode::kL); break;
    case Opcode::kIfGe: branch(e, CondCode::kGE); break;
    case Opcode::kIfGt: branch(e, CondCode::kG); break;
    case Opcode::kIfLe: branch(e, CondCode::kLE); break;
    default: return false;
  }
  return true;
}

}  // namespace

bool emit_control_operation(Emitter& e) {
  switch (e.code) {
    case Opcode::kEnter:
      poll<slow::enter_method>(e);
      e.count(offsetof(vm::Body, invocations), kVmFunction<slow::method_is_hot>);
      break;
    case Opcode::kLoop:
      poll<slow::poll>(e);
      e.count(offsetof(vm::Body, back_edges), kVmFunction<slow::loop_is_hot>);
      break;
    case Opcode::kCount: count(e); break;
    case Opcode::kSwitch: pick_case(e); break;
    case Opcode::kReturn: return_value(e); break;
    case Opcode::kReturnVoid: e.leave(); break;
    case Opcode::kThrow: {
      const Gp exception = e.gp(0);
      check_null(e, exception);
      e.call_vm<slow::throw_exception>(exception);
      break;
    }
    case Opcode::kProbe: probe(e); break;
    case Opcode::kInvokeStatic:
    case Opcode::kInvokeExact: invoke(e, false, false); break;
    case Opcode::kInvokeSpecial: invoke(e, true, false); break;
    case Opcode::kInvokeVirtual:
    case Opcode::kInvokeInterface:
    case Opcode::kInvokeSelected: invoke(e, true, true); break;
    default: return !is_floating(e.type) && emit_integer_branch(e);
  }
  return true;
}

}  // namespace godwit::codegen

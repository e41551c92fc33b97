// Allocation, type tests, monitors and object headers.

#include "codegen/x64/templates.h"
#include "vm/classes/class.h"
#include "vm/objects/allocation.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::codegen {
namespace {

using vm::Class;

Mem shape_of(const Gp& object) { return int_at(object, offsetof(gc::Object, shape_address)); }
Mem status_of(const Gp& object) { return int_at(object, offsetof(gc::Object, status)); }
Operand low_half(const Operand& link) { return link.isImm() ? link : Operand(ecx); }

// Allocation.

/// `object` is the top of the thread's buffer, which is already zero, and rax is where the object would end.
void claim_memory(Assembler& as, const Gp& object, const Operand& type, const Label& full) {
  as.cmp(rax, GW_THREAD(buffer.end));
  as.ja(full);
  as.mov(GW_THREAD(buffer.top), rax);
  as.emit(Inst::kIdMov, shape_of(object), low_half(type));
}

void new_instance(Emitter& e) {
  Assembler& as = e.as;
  const Operand type = e.link();
  const Gp object = e.result();
  const Label slow_path = as.newLabel();
  as.mov(object, GW_THREAD(buffer.top));
  if (const Class* exact = known<Class>(type)) {
    as.lea(rax, word_at(object, exact->instance_size));
  } else {
    as.mov(eax, int_at(rcx, offsetof(Class, instance_size)));
    as.add(rax, object);
  }
  claim_memory(as, object, type, slow_path);
  const Label done = as.here();

  const Cold cold(as, slow_path);
  e.call_vm<slow::new_instance>(type);
  as.mov(object, rax);
  as.jmp(done);
}

void new_array(Emitter& e) {
  Assembler& as = e.as;
  const Operand type = e.link();
  const Gp length = e.gp(0);
  const Gp array = e.result();
  const Label slow_path = as.newLabel();
  // A negative length reads as a huge one, which no buffer has room for.
  as.mov(array, GW_THREAD(buffer.top));
  as.lea(rax, x86::ptr(array, length, size_shift_of(e.type), gc::Array::kDataOffset + kWordSize - 1));
  as.and_(rax, -static_cast<int>(kWordSize));
  claim_memory(as, array, type, slow_path);
  as.mov(int_at(array, gc::Array::kLengthOffset), length.r32());
  const Label done = as.here();

  const Cold cold(as, slow_path);
  e.call_vm<slow::new_array>(type, length);
  as.mov(array, rax);
  as.jmp(done);
}

void new_multi_array(Emitter& e) {
  const Operand type = e.link();
  e.pass_arguments();
  e.as.move(rax, type);
  e.as.load_constant(rdx, stubs().new_multi_array);
  e.call(rdx);
}

// Type tests.

void test_subtype_slowly(Assembler& as, const Operand& super, const Label& otherwise) {
  as.mov(vm_argument(0), rax);
  as.emit(Inst::kIdMov, vm_argument(1), super);
  call_leaf(as, Leaf::kIsSubtype);
  as.cmp(vm_argument(0), 0);
  as.je(otherwise);
}

void test_subtype_of_known(Assembler& as, const Class& super, const Label& otherwise) {
  const Imm address(godwit::address_of(&super));
  if (super.is_interface()) return find_itable_entry(as, address, rdx, otherwise);
  if (super.display_index != Class::kNotInDisplay) {
    as.cmp(int_at(rax, offsetof(Class, display) + super.display_index * sizeof(std::uint32_t)), address);
    as.jne(otherwise);
    return;
  }
  const Label inexact = as.newLabel();
  as.cmp(eax, address);
  as.jne(inexact);
  const Label done = as.here();
  const Cold cold(as, inexact);
  test_subtype_slowly(as, address, otherwise);
  as.jmp(done);
}

/// Falls through if the object, which may be null only if the operation says so, is an instance.
void test_instance(Emitter& e, const Gp& object, const Operand& type, const Label& if_null, const Label& otherwise) {
  if (e.needs(Check::kNull)) {
    e.as.test(object, object);
    e.as.jz(if_null);
  }
  if (const Class* exact = known<Class>(type);
      exact != nullptr && !exact->is_array() && exact->is(vm::Access::kFinal)) {
    e.as.cmp(shape_of(object), type.as<Imm>());
    e.as.jne(otherwise);
    return;
  }
  load_class(e.as, rax, object);
  test_subtype(e.as, type, otherwise);
}

void check_cast(Emitter& e) {
  const Operand type = e.link();
  const Gp object = e.gp(0);
  const Label done = e.as.newLabel();
  test_instance(e, object, type, done, e.fault(Check::kCast));
  e.as.bind(done);
}

void instance_of(Emitter& e) {
  const Operand type = e.link();
  const Gp object = e.gp(0);
  const Gp result = e.result().r32();
  const Label done = e.as.newLabel();
  e.as.xor_(result, result);
  test_instance(e, object, type, done, done);
  e.as.mov(result, 1);
  e.as.bind(done);
}

// Monitors: the fast paths of vm/threads/monitors/monitors.h.

/// Leaves the top of the lock stack in rcx. rdx is 0 if its newest entry is the object, and kRecursive if it is that,
/// tagged.
void compare_with_newest_lock(Assembler& as, const Gp& object) {
  as.mov(rcx, GW_THREAD(locks.top));
  as.mov(rdx, x86::qword_ptr(rcx, -static_cast<int>(kWordSize)));
  as.xor_(rdx, object);
}

void monitor_enter(Emitter& e) {
  Assembler& as = e.as;
  const Gp object = e.gp(0);
  const Label slow_path = as.newLabel();
  const Label recursive = as.newLabel();
  check_null(e, object);
  compare_with_newest_lock(as, object);
  as.cmp(rcx, GW_THREAD(locks.limit));
  as.jae(slow_path);
  as.cmp(rdx, vm::LockStack::kRecursive);
  as.jbe(recursive);
  as.lock().bts(status_of(object), std::countr_zero(vm::kLockedBit));
  as.jc(slow_path);
  as.mov(x86::qword_ptr(rcx), object);
  const Label written = as.here();
  as.add(rcx, kWordSize);
  as.mov(GW_THREAD(locks.top), rcx);
  const Label done = as.here();

  const Cold cold(as, recursive);
  as.lea(rdx, word_at(object, vm::LockStack::kRecursive));
  as.mov(x86::qword_ptr(rcx), rdx);
  as.jmp(written);
  as.bind(slow_path);
  e.call_vm<vm::monitor_enter_or_unmount>(object);
  as.jmp(done);
}

void monitor_exit(Emitter& e) {
  Assembler& as = e.as;
  const Gp object = e.gp(0);
  const Label slow_path = as.newLabel();
  const Label not_outermost = as.newLabel();
  check_null(e, object);
  compare_with_newest_lock(as, object);
  as.jnz(not_outermost);
  as.mov(eax, status_of(object));
  as.and_(eax, ~static_cast<std::int32_t>(vm::kContendedBit));
  as.lea(edx, x86::ptr(rax, -static_cast<std::int32_t>(vm::kLockedBit)));
  as.lock().cmpxchg(status_of(object), edx, eax);
  as.jne(slow_path);
  const Label released = as.here();
  as.sub(rcx, kWordSize);
  as.mov(GW_THREAD(locks.top), rcx);
  const Label done = as.here();

  const Cold cold(as, not_outermost);
  as.cmp(rdx, vm::LockStack::kRecursive);
  as.je(released);
  as.bind(slow_path);
  e.call_vm<slow::monitor_exit>(object);
  as.jmp(done);
}

// Headers.

void identity_hash(Emitter& e) {
  Assembler& as = e.as;
  const Gp object = e.gp(0);
  const Gp hash = e.result().r32();
  const Label unassigned = as.newLabel();
  const Label done = as.newLabel();
  as.xor_(hash, hash);
  as.test(object, object);
  as.jz(done);
  as.mov(hash, status_of(object));
  as.shr(hash, vm::kHashShift);
  as.jz(unassigned);
  as.bind(done);

  const Cold cold(as, unassigned);
  as.mov(vm_argument(0), object);
  call_leaf(as, Leaf::kIdentityHash);
  as.mov(hash, with_size(vm_argument(0), 4));
  as.jmp(done);
}

void mirror_of(Emitter& e) {
  const Gp object = e.gp(0);
  const Gp mirror = e.result();
  load_class(e.as, rax, object);
  e.as.mov(rax, word_at(rax, offsetof(Class, mirror_slot)));
  load_reference(e.as, mirror, x86::ptr(rax));
}

void is_same(Emitter& e) {
  const Gp left = e.gp(0);
  const Gp right = e.gp(1);
  const Gp result = e.result().r32();
  e.as.xor_(result, result);
  e.as.cmp(left, right);
  e.as.sete(result.r8());
}

}  // namespace

void find_itable_entry(Assembler& as, const Operand& interface, const Gp& scratch, const Label& missing) {
  as.mov(rax, word_at(rax, offsetof(Class, itable)));
  const Label next = as.here();
  as.mov(scratch, word_at(rax, offsetof(vm::ItableEntry, interface)));
  as.add(rax, sizeof(vm::ItableEntry));
  as.test(scratch, scratch);
  as.jz(missing);
  as.emit(Inst::kIdCmp, scratch, interface);
  as.jne(next);
}

void test_subtype(Assembler& as, const Operand& super, const Label& otherwise) {
  if (const Class* exact = known<Class>(super)) return test_subtype_of_known(as, *exact, otherwise);
  const Label not_in_display = as.newLabel();
  const Label not_an_interface = as.newLabel();
  as.mov(edx, int_at(rcx, offsetof(Class, display_index)));
  as.cmp(x86::dword_ptr(rax, rdx, 2, offsetof(Class, display)), ecx);
  as.jne(not_in_display);
  const Label done = as.here();

  const Cold cold(as, not_in_display);
  as.cmp(edx, Class::kNotInDisplay);
  as.jne(otherwise);
  as.cmp(eax, ecx);
  as.je(done);
  as.test(with_size(word_at(rcx, offsetof(Class, access)), 2), static_cast<int>(vm::Access::kInterface));
  as.jz(not_an_interface);
  find_itable_entry(as, rcx, rdx, otherwise);
  as.jmp(done);
  as.bind(not_an_interface);
  test_subtype_slowly(as, rcx, otherwise);
  as.jmp(done);
}

bool emit_object_operation(Emitter& e) {
  switch (e.code) {
    case Opcode::kNew: new_instance(e); break;
    case Opcode::kNewArray: new_array(e); break;
    case Opcode::kNewMultiArray: new_multi_array(e); break;
    case Opcode::kCheckCast: check_cast(e); break;
    case Opcode::kInstanceOf: instance_of(e); break;
    case Opcode::kMonitorEnter: monitor_enter(e); break;
    case Opcode::kMonitorExit: monitor_exit(e); break;
    case Opcode::kIdentityHash: identity_hash(e); break;
    case Opcode::kMirrorOf: mirror_of(e); break;
    case Opcode::kIsSame: is_same(e); break;
    case Opcode::kCheckNull: check_null(e, e.gp(0)); break;
    case Opcode::kIfClass:
      e.as.cmp(shape_of(e.gp(0)), Imm(*e.constant(1)));
      e.branch(CondCode::kE);
      break;
    default: return false;
  }
  return true;
}

}  // namespace godwit::codegen

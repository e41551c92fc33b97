// Fields, arrays and Unsafe's accesses, with the collector's barriers (gc/slot.h).

#include "base/options.h"
#include "codegen/x64/templates.h"
#include "gc/slot.h"
#include "vm/classes/class.h"
#include "vm/code/body.h"

namespace godwit::codegen {
namespace {

// Barriers.

/// Calls `leaf` with the slot's address, by way of `scratch`.
void call_on_slot(Assembler& as, Leaf leaf, const Mem& slot, const Gp& scratch) {
  as.lea(scratch, slot);
  as.mov(vm_argument(0), scratch);
  call_leaf(as, leaf);
}

void load_through_barrier(Assembler& as, const Gp& target, const Mem& slot, const Mem& bad_colors, Leaf slow_path) {
  const Label stale = as.newLabel();
  as.mov(target, with_size(slot, kWordSize));
  as.test(with_size(bad_colors, 4), target.r32());
  as.jnz(stale);
  as.shr(target, gc::kColorBits);
  const Label done = as.here();

  const Cold cold(as, stale);
  call_on_slot(as, slow_path, slot, target);
  as.mov(target, vm_argument(0));
  as.jmp(done);
}

/// Jumps on `condition` to a path that calls `leaf` and comes back.
void prepare_slot_if(Assembler& as, CondCode condition, Leaf leaf, const Mem& slot) {
  const Label unprepared = as.newLabel();
  as.j(condition, unprepared);
  const Label done = as.here();
  const Cold cold(as, unprepared);
  call_on_slot(as, leaf, slot, rax);
  as.jmp(done);
}

/// `reference` is a register, or the immediate 0.
void color(Assembler& as, const Gp& target, const Operand& reference) {
  if (reference.isImm()) {
    as.mov(target, GW_THREAD(masks.store_good));
    return;
  }
  as.rorx(target, reference.as<Gp>(), 64 - gc::kColorBits);  // A shift left, since an address has 48 bits.
  as.or_(target, GW_THREAD(masks.store_good));
}

void store_reference(Emitter& e, const Mem& slot, const Operand& value) {
  if (e.needs(Check::kOldValue) && options().store_barrier) {
    e.as.mov(eax, with_size(GW_THREAD(masks.store_bad), 4));
    e.as.test(with_size(slot, 4), eax);
    prepare_slot_if(e.as, CondCode::kNZ, Leaf::kPrepareStore, slot);
  }
  color(e.as, rax, value);
  e.as.mov(with_size(slot, kWordSize), rax);
}

// Loads and stores of any type.

Operand take_result(Emitter& e) { return is_floating(e.type) ? Operand(e.xmm_result()) : Operand(e.result()); }

/// A register, or a constant that a store can hold.
Operand take_value(Emitter& e, int input) {
  if (is_floating(e.type)) return e.xmm(input);
  const std::optional<Word> bits = e.constant(input);
  if (!bits || (e.type == Type::kLong && !fits<std::int32_t>(static_cast<std::int64_t>(*bits)))) return e.gp(input);
  const int unused_bits = 64 - (8 << size_shift_of(e.type));
  return Imm(static_cast<std::int64_t>(*bits << unused_bits) >> unused_bits);
}

void load(Emitter& e, const Operand& target, const Mem& address) {
  const Mem place = with_size(address, 1U << size_shift_of(e.type));
  switch (e.type) {
    case Type::kBoolean:
    case Type::kChar: e.as.movzx(target.as<Gp>().r32(), place); break;
    case Type::kByte:
    case Type::kShort: e.as.movsx(target.as<Gp>().r32(), place); break;
    case Type::kFloat: e.as.vmovss(target.as<Xmm>(), place); break;
    case Type::kDouble: e.as.vmovsd(target.as<Xmm>(), place); break;
    case Type::kRef: load_reference(e.as, target.as<Gp>(), place); break;
    default: e.as.mov(sized(target.as<Gp>(), e.type), place);
  }
}

void store(Emitter& e, const Mem& address, const Operand& value) {
  if (e.type == Type::kRef) return store_reference(e, address, value);
  const int shift = size_shift_of(e.type);
  const Mem place = with_size(address, 1U << shift);
  if (is_floating(e.type)) {
    e.as.emit(e.type == Type::kFloat ? Inst::kIdVmovss : Inst::kIdVmovsd, place, value);
  } else if (value.isImm()) {
    e.as.mov(place, value.as<Imm>());
  } else {
    const Gp& reg = value.as<Gp>();
    e.as.mov(place, std::array<Gp, 4>{reg.r8(), reg.r16(), reg.r32(), reg.r64()}[shift]);
  }
}

void fence(Assembler& as) { as.lock().add(x86::dword_ptr(rsp, -64), 0); }

void read_ticks(Emitter& e) {
  const Gp result = e.result();
  e.as.rdtsc();
  e.as.shl(rdx, 32);
  e.as.lea(result, x86::ptr(rax, rdx));
}

void read_thread_pointer(Emitter& e) {
  Mem self = x86::qword_ptr_abs(0);
  self.setSegment(x86::fs);
  e.as.mov(e.result(), self);
}

// Fields.

Mem in_object(const Gp& object, const Operand& offset) {
  return offset.isImm() ? x86::ptr(object, offset.as<Imm>().valueAs<std::int32_t>()) : x86::ptr(object, rcx);
}

/// The place of the operation's field, once the checks are made.
Mem field_place(Emitter& e, const Operand& link, const std::optional<Gp>& object) {
  if (object) {
    check_null(e, *object);
    return in_object(*object, link);
  }
  e.as.move(rcx, link);
  return x86::ptr(rcx);
}

std::optional<Gp> take_object(Emitter& e) {
  return e.code == Opcode::kGetField || e.code == Opcode::kPutField ? std::optional(e.gp(0)) : std::nullopt;
}

void get_field(Emitter& e) {
  const Operand link = e.link();
  const std::optional<Gp> object = take_object(e);
  const Operand result = take_result(e);
  load(e, result, field_place(e, link, object));
}

void put_field(Emitter& e) {
  const Operand link = e.link();
  const std::optional<Gp> object = take_object(e);
  const Operand value = take_value(e, object ? 1 : 0);
  store(e, field_place(e, link, object), value);
  if (link.isImm()) return;  // Then the compiler knows the field, and adds a Fence if it is volatile.

  const Label is_volatile = e.as.newLabel();
  e.as.cmp(with_size(e.site(offsetof(vm::Site, is_volatile)), 1), 0);
  e.as.jne(is_volatile);
  const Label done = e.as.here();
  const Cold cold(e.as, is_volatile);
  fence(e.as);
  e.as.jmp(done);
}

void get_referent(Emitter& e, Leaf slow_path) {
  const Operand link = e.link();
  const Mem slot = in_object(e.gp(0), link);
  load_through_barrier(e.as, e.result(), slot, GW_THREAD(masks.weak_bad), slow_path);
}

// Arrays.

Mem length_of(const Gp& array) { return int_at(array, gc::Array::kLengthOffset); }

/// The first two inputs.
class Element {
 public:
  explicit Element(Emitter& e) : e_(e), array_(e.gp(0)) {
    constexpr Word kLargestDirectIndex = 1 << 24;
    const std::optional<Word> index = e.constant(1);
    index_ = index && *index <= kLargestDirectIndex ? Operand(Imm(*index)) : Operand(e.gp(1).r32());
  }

  const Gp& array() const { return array_; }

  Mem checked_place() const {
    check_null(e_, array_);
    if (e_.needs(Check::kRange)) {
      e_.as.emit(Inst::kIdCmp, length_of(array_), index_);
      e_.as.jbe(e_.fault(Check::kRange));  // Unsigned, so a negative index is too large.
    }
    const int shift = size_shift_of(e_.type);
    if (index_.isImm()) return word_at(array_, gc::Array::kDataOffset + (index_.as<Imm>().value() << shift));
    return x86::ptr(array_, index_.as<Gp>().r64(), shift, gc::Array::kDataOffset);
  }

 private:
  Emitter& e_;
  Gp array_;
  Operand index_;
};

void load_component_class(Assembler& as, const Gp& target, const Gp& array) {
  load_class(as, target, array);
  as.mov(target, word_at(target, offsetof(vm::Class, component)));
}

void check_array_store(Emitter& e, const Gp& array, const Gp& value) {
  const Label fits = e.as.newLabel();
  e.as.test(value, value);
  e.as.jz(fits);
  load_component_class(e.as, rcx, array);
  load_class(e.as, rax, value);
  test_subtype(e.as, rcx, e.fault(Check::kArrayStore));
  e.as.bind(fits);
}

/// Leaves the value in rdx, cut down to one bit if the array holds booleans.
void mask_for_boolean_array(Assembler& as, const Gp& array, const Operand& value) {
  load_component_class(as, rax, array);
  as.move(rdx, value);
  as.mov(ecx, edx);
  as.and_(ecx, 1);
  as.cmp(byte_at(rax, offsetof(vm::Class, type)), static_cast<int>(Type::kBoolean));
  as.cmove(edx, ecx);
}

void array_load(Emitter& e) {
  const Element element(e);
  const Operand result = take_result(e);
  load(e, result, element.checked_place());
}

void array_store(Emitter& e) {
  const Element element(e);
  const Operand value = take_value(e, 2);
  const Mem place = element.checked_place();
  if (e.type == Type::kByte && e.needs(Check::kBooleanArray)) {
    mask_for_boolean_array(e.as, element.array(), value);
    return store(e, place, rdx);
  }
  if (e.type == Type::kRef && !value.isImm() && e.needs(Check::kArrayStore)) {
    check_array_store(e, element.array(), value.as<Gp>());
  }
  store(e, place, value);
}

void array_length(Emitter& e) {
  const Gp array = e.gp(0);
  const Gp result = e.result();
  check_null(e, array);
  e.as.mov(result.r32(), length_of(array));
}

// Unsafe.

Mem raw_place(Emitter& e) {
  const Gp base = e.gp(0);
  const std::optional<Word> offset = e.constant(1);
  return offset && fits<std::int32_t>(*offset) ? word_at(base, *offset) : x86::ptr(base, e.gp(1));
}

/// The place may be the referent of a Reference, which needs a weak load.
void raw_load_reference(Assembler& as, const Gp& target, const Mem& place) {
  if (!place.hasIndex()) {
    if (place.offset() != gc::kReferentOffset) return load_reference(as, target, place);
    return load_through_barrier(as, target, place, GW_THREAD(masks.weak_bad), Leaf::kLoadPossibleReferent);
  }
  const Label may_be_referent = as.newLabel();
  as.cmp(x86::gpq(place.indexId()), gc::kReferentOffset);
  as.je(may_be_referent);
  load_reference(as, target, place);
  const Label done = as.here();

  const Cold cold(as, may_be_referent);
  call_on_slot(as, Leaf::kLoadPossibleReferent, place, target);
  as.mov(target, vm_argument(0));
  as.jmp(done);
}

void raw_load(Emitter& e) {
  const Mem place = raw_place(e);
  const Operand result = take_result(e);
  if (e.type == Type::kRef) return raw_load_reference(e.as, result.as<Gp>(), place);
  load(e, result, place);
  if (e.type == Type::kBoolean) {
    e.as.test(result.as<Gp>(), result.as<Gp>());
    e.as.setnz(result.as<Gp>().r8());
  }
}

/// Leaves the value that was found in rax, and for a comparison the outcome in the flags.
void atomic_update(Emitter& e, const Mem& place, const Gp& value, const std::optional<Gp>& expected) {
  Assembler& as = e.as;
  const Gp replacement = sized(expected ? rdx : rax, e.type);
  if (e.type == Type::kRef) {
    as.movzx(eax, with_size(place, gc::kColorBits / 8));
    as.cmp(rax, GW_THREAD(masks.store_good));
    prepare_slot_if(as, CondCode::kNE, Leaf::kPrepareAtomic, place);
    color(as, replacement, value);
    if (expected) color(as, rax, *expected);
  } else {
    as.mov(replacement.r64(), value);
    if (expected) as.mov(rax, *expected);
  }
  if (expected) {
    as.lock().cmpxchg(place, replacement, sized(rax, e.type));
  } else if (e.code == Opcode::kFetchAdd) {
    as.lock().xadd(place, replacement);
  } else {
    as.xchg(place, replacement);
  }
}

void atomic(Emitter& e) {
  const bool compares = e.code == Opcode::kCompareAndSet || e.code == Opcode::kCompareExchange;
  const Mem place = with_size(raw_place(e), 1U << size_shift_of(e.type));
  const std::optional<Gp> expected = compares ? std::optional(e.gp(2)) : std::nullopt;
  const Gp value = e.gp(compares ? 3 : 2);
  const Gp result = e.result();
  atomic_update(e, place, value, expected);
  if (e.code == Opcode::kCompareAndSet) {
    e.as.sete(x86::al);
    e.as.movzx(result.r32(), x86::al);
    return;
  }
  if (e.type == Type::kRef) e.as.shr(rax, gc::kColorBits);
  e.as.mov(result, rax);
}

}  // namespace

void load_reference(Assembler& as, const Gp& target, const Mem& slot) {
  if (options().load_barrier) {
    return load_through_barrier(as, target, slot, GW_THREAD(masks.load_bad), Leaf::kLoadReference);
  }
  as.mov(target, with_size(slot, kWordSize));
  as.shr(target, gc::kColorBits);
}

bool emit_memory_operation(Emitter& e) {
  switch (e.code) {
    case Opcode::kGetField:
    case Opcode::kGetStatic: get_field(e); break;
    case Opcode::kPutField:
    case Opcode::kPutStatic: put_field(e); break;
    case Opcode::kLoadConstant:
    case Opcode::kLoadAppendix: {
      e.as.move(rcx, e.link());
      load_reference(e.as, e.result(), x86::ptr(rcx));
      break;
    }
    case Opcode::kThreadField: {
      const Operand link = e.link();
      e.as.mov(e.result(), in_object(kThread, link));
      break;
    }
    case Opcode::kGetReferent: get_referent(e, Leaf::kGetReferent); break;
    case Opcode::kPeekWeak: get_referent(e, Leaf::kPeekWeak); break;
    case Opcode::kPeekPhantom: get_referent(e, Leaf::kPeekPhantom); break;
    case Opcode::kArrayLength: array_length(e); break;
    case Opcode::kArrayLoad: array_load(e); break;
    case Opcode::kArrayStore: array_store(e); break;
    case Opcode::kRawLoad: raw_load(e); break;
    case Opcode::kRawStore: {
      const Mem place = raw_place(e);
      store(e, place, take_value(e, 2));
      break;
    }
    case Opcode::kCompareAndSet:
    case Opcode::kCompareExchange:
    case Opcode::kExchange:
    case Opcode::kFetchAdd: atomic(e); break;
    case Opcode::kFence: fence(e.as); break;
    case Opcode::kReadTicks: read_ticks(e); break;
    case Opcode::kThreadPointer: read_thread_pointer(e); break;
    case Opcode::kSpinWait: e.as.pause(); break;
    case Opcode::kBarrier:
    case Opcode::kKeepAlive: break;
    default: return false;
  }
  return true;
}

}  // namespace godwit::codegen

// Arithmetic on ints and longs.

#include <bit>

#include "codegen/x64/templates.h"

namespace godwit::codegen {
namespace {

int bits_of(Type type) { return type == Type::kLong ? 64 : 32; }

Gp input(Emitter& e, int index) { return sized(e.gp(index), e.type); }
Gp output(Emitter& e) { return sized(e.result(), e.type); }
Gp in_place(Emitter& e) { return sized(e.result_from(0), e.type); }

void binary(Emitter& e, asmjit::InstId instruction) {
  const Operand right = e.any(1, e.type);
  e.as.emit(instruction, in_place(e), right);
}

void unary(Emitter& e, asmjit::InstId instruction) {
  const Gp value = input(e, 0);
  e.as.emit(instruction, output(e), value);
}

void shift(Emitter& e, asmjit::InstId by_constant, asmjit::InstId by_register) {
  if (const std::optional<Word> distance = e.constant(1)) {
    e.as.emit(by_constant, in_place(e), Imm(*distance & (bits_of(e.type) - 1)));
    return;
  }
  const Gp distance = input(e, 1);
  const Gp value = in_place(e);
  if (by_register == by_constant) {
    e.as.mov(ecx, distance.r32());
    e.as.emit(by_register, value, x86::cl);
  } else {
    e.as.emit(by_register, value, value, distance);
  }
}

void select(Emitter& e, CondCode takes_right) {
  const Gp right = input(e, 1);
  const Gp value = in_place(e);
  e.as.cmp(value, right);
  e.as.cmov(takes_right, value, right);
}

/// Leaves `dividend / magnitude` in rax, by the multiplication that Granlund and Montgomery describe. `magnitude` >= 2.
void divide_by_magnitude(Assembler& as, Type type, const Gp& dividend, std::uint64_t magnitude) {
  const int bits = bits_of(type);
  const int log = std::bit_width(magnitude - 1);
  const Gp quotient = sized(rax, type);
  if (std::has_single_bit(magnitude) && log < 32) {
    as.lea(quotient, x86::ptr(dividend.r64(), static_cast<std::int32_t>(magnitude - 1)));
    as.test(dividend, dividend);
    as.cmovns(quotient, dividend);
    as.sar(quotient, log);
    return;
  }
  const auto multiplier = static_cast<Word>((static_cast<__uint128_t>(1) << (bits + log - 1)) / magnitude + 1);
  as.load_constant(rax, multiplier);
  if (type == Type::kLong) {
    as.imul(rdx, rax, dividend);
    as.lea(rax, x86::ptr(rdx, dividend));
    as.sar(rax, log - 1);
  } else {
    as.movsxd(rdx, dividend);
    as.imul(rax, rdx);
    as.sar(rax, bits + log - 1);
  }
  as.mov(sized(rdx, type), dividend);
  as.shr(sized(rdx, type), bits - 1);
  as.add(quotient, sized(rdx, type));
}

void divide_by_constant(Emitter& e, std::int64_t divisor) {
  const std::uint64_t magnitude = divisor < 0 ? 0 - static_cast<std::uint64_t>(divisor) : divisor;
  const Gp value = in_place(e);
  const Gp quotient = sized(rax, e.type);
  divide_by_magnitude(e.as, e.type, value, magnitude);
  if (e.code == Opcode::kDiv) {
    if (divisor < 0) e.as.neg(quotient);
    e.as.mov(value, quotient);
    return;
  }
  if (std::has_single_bit(magnitude)) {
    e.as.shl(quotient, std::countr_zero(magnitude));
  } else {
    e.as.load_constant(rdx, magnitude);
    e.as.imul(quotient, sized(rdx, e.type));
  }
  e.as.sub(value, quotient);
}

void divide(Emitter& e) {
  if (const std::optional<Word> bits = e.constant(1)) {
    const std::int64_t divisor =
        e.type == Type::kLong ? static_cast<std::int64_t>(*bits) : static_cast<std::int32_t>(*bits);
    if (divisor < -1 || divisor > 1) return divide_by_constant(e, divisor);
  }
  Assembler& as = e.as;
  const Gp dividend = input(e, 0);
  const Gp divisor = input(e, 1);
  const Gp result = output(e);
  const Gp quotient = sized(rax, e.type);
  const Gp remainder = sized(rdx, e.type);
  const Label by_minus_one = as.newLabel();
  if (e.needs(Check::kZero)) {
    as.test(divisor, divisor);
    as.jz(e.fault(Check::kZero));
  }
  as.mov(quotient, dividend);
  as.cmp(divisor, -1);
  as.je(by_minus_one);
  as.emit(e.type == Type::kLong ? Inst::kIdCqo : Inst::kIdCdq);
  as.idiv(divisor);
  const Label done = as.here();
  as.mov(result, e.code == Opcode::kDiv ? quotient : remainder);

  // The processor traps where Java wraps around.
  const Cold cold(as, by_minus_one);
  as.neg(quotient);
  as.xor_(edx, edx);
  as.jmp(done);
}

void multiply_high(Emitter& e, asmjit::InstId instruction) {
  const Gp left = e.gp(0);
  const Gp right = e.gp(1);
  const Gp result = e.result();
  e.as.mov(rax, left);
  e.as.emit(instruction, rdx, rax, right);
  e.as.mov(result, rdx);
}

void compare(Emitter& e) {
  const Gp left = input(e, 0);
  const Operand right = e.any(1, e.type);
  const Gp result = e.result().r32();
  e.as.emit(Inst::kIdCmp, left, right);
  e.as.setg(x86::al);
  e.as.setl(x86::cl);
  e.as.sub(x86::al, x86::cl);
  e.as.movsx(result, x86::al);
}

void convert(Emitter& e) {
  const Gp value = e.result_from(0);
  switch (e.type) {
    case Type::kBoolean: e.as.and_(value.r32(), 1); break;
    case Type::kByte: e.as.movsx(value.r32(), value.r8()); break;
    case Type::kChar: e.as.movzx(value.r32(), value.r16()); break;
    case Type::kShort: e.as.movsx(value.r32(), value.r16()); break;
    case Type::kLong: e.as.movsxd(value, value.r32()); break;
    default: e.as.mov(value.r32(), value.r32());
  }
}

void absolute(Emitter& e) {
  const Gp value = in_place(e);
  e.as.mov(sized(rax, e.type), value);
  e.as.neg(value);
  e.as.cmovs(value, sized(rax, e.type));
}

}  // namespace

bool emit_integer_operation(Emitter& e) {
  switch (e.code) {
    case Opcode::kAdd: binary(e, Inst::kIdAdd); break;
    case Opcode::kSub: binary(e, Inst::kIdSub); break;
    case Opcode::kMul: binary(e, Inst::kIdImul); break;
    case Opcode::kAnd: binary(e, Inst::kIdAnd); break;
    case Opcode::kOr: binary(e, Inst::kIdOr); break;
    case Opcode::kXor: binary(e, Inst::kIdXor); break;
    case Opcode::kDiv:
    case Opcode::kRem: divide(e); break;
    case Opcode::kShl: shift(e, Inst::kIdShl, Inst::kIdShlx); break;
    case Opcode::kShr: shift(e, Inst::kIdSar, Inst::kIdSarx); break;
    case Opcode::kUshr: shift(e, Inst::kIdShr, Inst::kIdShrx); break;
    case Opcode::kRotateLeft: shift(e, Inst::kIdRol, Inst::kIdRol); break;
    case Opcode::kRotateRight: shift(e, Inst::kIdRor, Inst::kIdRor); break;
    case Opcode::kNeg: e.as.neg(in_place(e)); break;
    case Opcode::kReverseBytes: e.as.bswap(in_place(e)); break;
    case Opcode::kAbs: absolute(e); break;
    case Opcode::kMin: select(e, CondCode::kG); break;
    case Opcode::kMax: select(e, CondCode::kL); break;
    case Opcode::kMulHigh: multiply_high(e, Inst::kIdImul); break;
    case Opcode::kUnsignedMulHigh: multiply_high(e, Inst::kIdMul); break;
    case Opcode::kLeadingZeros: unary(e, Inst::kIdLzcnt); break;
    case Opcode::kTrailingZeros: unary(e, Inst::kIdTzcnt); break;
    case Opcode::kBitCount: unary(e, Inst::kIdPopcnt); break;
    case Opcode::kCompareLow: compare(e); break;
    case Opcode::kFromInt:
    case Opcode::kFromLong: convert(e); break;
    default: return false;
  }
  return true;
}

}  // namespace godwit::codegen

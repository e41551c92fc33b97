// Arithmetic on floats and doubles, and conversions to and from them.

#include "codegen/x64/templates.h"

namespace godwit::codegen {
namespace {

asmjit::InstId pick(Type type, asmjit::InstId for_float, asmjit::InstId for_double) {
  return type == Type::kFloat ? for_float : for_double;
}

void binary(Emitter& e, asmjit::InstId for_float, asmjit::InstId for_double) {
  const Xmm left = e.xmm(0);
  const Operand right = e.any(1, e.type);
  e.as.emit(pick(e.type, for_float, for_double), e.xmm_result(), left, right);
}

/// Only the x87 has an instruction for this. It leaves a flag set while it has more to do.
void remainder(Emitter& e) {
  constexpr int kIncomplete = 0x400;
  const Xmm left = e.xmm(0);
  const Xmm right = e.xmm(1);
  const Xmm result = e.xmm_result();
  const Mem place = with_size(vm_argument(0), 1U << size_shift_of(e.type));
  const asmjit::InstId move = pick(e.type, Inst::kIdVmovss, Inst::kIdVmovsd);
  for (const Xmm& value : {right, left}) {
    e.as.emit(move, place, value);
    e.as.fld(place);
  }
  const Label again = e.as.here();
  e.as.fprem();
  e.as.fnstsw(x86::ax);
  e.as.test(eax, kIncomplete);
  e.as.jnz(again);
  e.as.fstp(place);
  e.as.fstp(x86::st0);
  e.as.emit(move, result, place);
}

/// `instruction` combines the sign bit with the value.
void change_sign(Emitter& e, asmjit::InstId instruction) {
  const Xmm value = e.xmm(0);
  const Xmm result = e.xmm_result();
  e.as.vpcmpeqd(kScratchXmm, kScratchXmm, kScratchXmm);
  e.as.emit(pick(e.type, Inst::kIdVpslld, Inst::kIdVpsllq), kScratchXmm, kScratchXmm,
            Imm(e.type == Type::kFloat ? 31 : 63));
  e.as.emit(instruction, result, kScratchXmm, value);
}

void round(Emitter& e, x86::RoundImm direction) {
  const Xmm value = e.xmm(0);
  e.as.vroundsd(e.xmm_result(), value, value, direction | x86::RoundImm::kSuppress);
}

void fused_multiply_add(Emitter& e) {
  const Xmm left = e.xmm(0);
  const Xmm right = e.xmm(1);
  const Xmm addend = e.xmm(2);
  const Xmm result = e.xmm_result();
  e.as.vmovaps(kScratchXmm, addend);
  e.as.emit(pick(e.type, Inst::kIdVfmadd231ss, Inst::kIdVfmadd231sd), kScratchXmm, left, right);
  e.as.vmovaps(result, kScratchXmm);
}

/// The flags are an unsigned comparison's. NaN sets "below", "equal" and "parity" all at once.
void compare_flags(Emitter& e, const Xmm& left, const Operand& right) {
  e.as.emit(pick(e.type, Inst::kIdVucomiss, Inst::kIdVucomisd), left, right);
}

void compare(Emitter& e) {
  const bool nan_is_high = e.code == Opcode::kCompareHigh;
  const Xmm first = e.xmm(nan_is_high ? 1 : 0);
  const Xmm second = e.xmm(nan_is_high ? 0 : 1);
  const Gp result = e.result().r32();
  e.as.xor_(result, result);
  compare_flags(e, first, second);
  e.as.seta(result.r8());
  e.as.sbb(result, 0);
  if (nan_is_high) e.as.neg(result);
}

/// Jumps on `condition` between the input at `first` and the other one.
void branch(Emitter& e, int first, CondCode condition) {
  const Xmm left = e.xmm(first);
  compare_flags(e, left, e.any(1 - first, e.type));
  if (condition == CondCode::kE || condition == CondCode::kNE) {
    e.as.setp(x86::al);
    e.as.setne(x86::cl);
    e.as.or_(x86::al, x86::cl);
  }
  e.branch(condition);
}

void from_integer(Emitter& e, Type source) {
  const Gp value = sized(e.gp(0), source);
  const Xmm result = e.xmm_result();
  e.as.vxorps(result, result, result);  // Otherwise the conversion would wait for the register's old value.
  e.as.emit(pick(e.type, Inst::kIdVcvtsi2ss, Inst::kIdVcvtsi2sd), result, result, value);
}

void from_floating(Emitter& e, Type source) {
  Assembler& as = e.as;
  const Xmm value = e.xmm(0);
  if (is_floating(e.type)) {
    as.emit(pick(source, Inst::kIdVcvtss2sd, Inst::kIdVcvtsd2ss), e.xmm_result(), value, value);
    return;
  }
  const Gp result = sized(e.result(), e.type);
  const Label out_of_range = as.newLabel();
  as.emit(pick(source, Inst::kIdVcvttss2si, Inst::kIdVcvttsd2si), result, value);
  as.cmp(result, 1);
  as.jo(out_of_range);
  const Label done = as.here();

  // The processor gave the least integer. Java wants 0 for NaN, and the greatest for a large value.
  const Cold cold(as, out_of_range);
  as.xor_(eax, eax);
  as.vxorps(kScratchXmm, kScratchXmm, kScratchXmm);
  as.emit(pick(source, Inst::kIdVucomiss, Inst::kIdVucomisd), value, kScratchXmm);
  as.cmovp(result, sized(rax, e.type));
  as.jbe(done);
  as.not_(result);
  as.jmp(done);
}

bool emit_in_floating_type(Emitter& e) {
  switch (e.code) {
    case Opcode::kAdd: binary(e, Inst::kIdVaddss, Inst::kIdVaddsd); break;
    case Opcode::kSub: binary(e, Inst::kIdVsubss, Inst::kIdVsubsd); break;
    case Opcode::kMul: binary(e, Inst::kIdVmulss, Inst::kIdVmulsd); break;
    case Opcode::kDiv: binary(e, Inst::kIdVdivss, Inst::kIdVdivsd); break;
    case Opcode::kRem: remainder(e); break;
    case Opcode::kNeg: change_sign(e, Inst::kIdVxorps); break;
    case Opcode::kAbs: change_sign(e, Inst::kIdVandnps); break;
    case Opcode::kFma: fused_multiply_add(e); break;
    case Opcode::kCompareLow:
    case Opcode::kCompareHigh: compare(e); break;
    case Opcode::kFromInt: from_integer(e, Type::kInt); break;
    case Opcode::kFromLong: from_integer(e, Type::kLong); break;
    case Opcode::kIfEq: branch(e, 0, CondCode::kE); break;
    case Opcode::kIfNe: branch(e, 0, CondCode::kNE); break;
    case Opcode::kIfGt: branch(e, 0, CondCode::kA); break;
    case Opcode::kIfGe: branch(e, 0, CondCode::kAE); break;
    case Opcode::kIfNotGt: branch(e, 0, CondCode::kBE); break;
    case Opcode::kIfNotGe: branch(e, 0, CondCode::kB); break;
    case Opcode::kIfLt: branch(e, 1, CondCode::kA); break;
    case Opcode::kIfLe: branch(e, 1, CondCode::kAE); break;
    case Opcode::kIfNotLt: branch(e, 1, CondCode::kBE); break;
    case Opcode::kIfNotLe: branch(e, 1, CondCode::kB); break;
    case Opcode::kToBits: {
      const Xmm value = e.xmm(0);
      e.as.emit(pick(e.type, Inst::kIdVmovd, Inst::kIdVmovq), sized(e.result(), e.type), value);
      break;
    }
    case Opcode::kFromBits: {
      const Gp bits = e.gp(0);
      e.as.vmovq(e.xmm_result(), bits);
      break;
    }
    default: return false;
  }
  return true;
}

}  // namespace

bool emit_floating_operation(Emitter& e) {
  switch (e.code) {
    case Opcode::kFromFloat: from_floating(e, Type::kFloat); break;
    case Opcode::kFromDouble: from_floating(e, Type::kDouble); break;
    case Opcode::kFloor: round(e, x86::RoundImm::kDown); break;
    case Opcode::kCeil: round(e, x86::RoundImm::kUp); break;
    case Opcode::kRint: round(e, x86::RoundImm::kNearest); break;
    case Opcode::kSqrt: {
      const Xmm value = e.xmm(0);
      e.as.vsqrtsd(e.xmm_result(), value, value);
      break;
    }
    default: return is_floating(e.type) && emit_in_floating_type(e);
  }
  return true;
}

}  // namespace godwit::codegen

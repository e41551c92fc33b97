// The JVM's instructions, and a decoder that the verifier, the translator and diagnostics share.
#pragma once

#include <cstdint>
#include <optional>

#include "base/function_ref.h"
#include "vm/classfile/class_file.h"

namespace godwit::vm {

// clang-format off
/// In the order of their opcodes.
enum class Bytecode : std::uint8_t {
  kNop, kAconstNull, kIconstM1, kIconst0, kIconst1, kIconst2, kIconst3, kIconst4, kIconst5, kLconst0, kLconst1,
  kFconst0, kFconst1, kFconst2, kDconst0, kDconst1, kBipush, kSipush, kLdc, kLdcW, kLdc2W, kIload, kLload, kFload,
  kDload, kAload, kIload0, kIload1, kIload2, kIload3, kLload0, kLload1, kLload2, kLload3, kFload0, kFload1, kFload2,
  kFload3, kDload0, kDload1, kDload2, kDload3, kAload0, kAload1, kAload2, kAload3, kIaload, kLaload, kFaload, kDaload,
  kAaload, kBaload, kCaload, kSaload, kIstore, kLstore, kFstore, kDstore, kAstore, kIstore0, kIstore1, kIstore2,
  kIstore3, kLstore0, kLstore1, kLstore2, kLstore3, kFstore0, kFstore1, kFstore2, kFstore3, kDstore0, kDstore1,
  kDstore2, kDstore3, kAstore0, kAstore1, kAstore2, kAstore3, kIastore, kLastore, kFastore, kDastore, kAastore,
  kBastore, kCastore, kSastore, kPop, kPop2, kDup, kDupX1, kDupX2, kDup2, kDup2X1, kDup2X2, kSwap, kIadd, kLadd,
  kFadd, kDadd, kIsub, kLsub, kFsub, kDsub, kImul, kLmul, kFmul, kDmul, kIdiv, kLdiv, kFdiv, kDdiv, kIrem, kLrem,
  kFrem, kDrem, kIneg, kLneg, kFneg, kDneg, kIshl, kLshl, kIshr, kLshr, kIushr, kLushr, kIand, kLand, kIor, kLor,
  kIxor, kLxor, kIinc, kI2l, kI2f, kI2d, kL2i, kL2f, kL2d, kF2i, kF2l, kF2d, kD2i, kD2l, kD2f, kI2b, kI2c, kI2s,
  kLcmp, kFcmpl, kFcmpg, kDcmpl, kDcmpg, kIfeq, kIfne, kIflt, kIfge, kIfgt, kIfle, kIfIcmpeq, kIfIcmpne, kIfIcmplt,
  kIfIcmpge, kIfIcmpgt, kIfIcmple, kIfAcmpeq, kIfAcmpne, kGoto, kJsr, kRet, kTableswitch, kLookupswitch, kIreturn,
  kLreturn, kFreturn, kDreturn, kAreturn, kReturn, kGetstatic, kPutstatic, kGetfield, kPutfield, kInvokevirtual,
  kInvokespecial, kInvokestatic, kInvokeinterface, kInvokedynamic, kNew, kNewarray, kAnewarray, kArraylength, kAthrow,
  kCheckcast, kInstanceof, kMonitorenter, kMonitorexit, kWide, kMultianewarray, kIfnull, kIfnonnull, kGotoW, kJsrW,
};
// clang-format on

/// A bytecode index.
using Bci = std::int32_t;

/// An instruction in its plainest form: `iload_2` and `wide iload` are kIload, `iconst_3` and `bipush` are kSipush,
/// `ldc_w` is kLdc, `goto_w` is kGoto and `jsr_w` is kJsr.
struct Instruction {
  Bytecode code;
  Bci bci;
  Bci next;
  /// A local variable, a constant pool index, an int constant, an array type code, or a branch's target.
  /// For a switch, the default target.
  std::int32_t operand;
  /// An increment, a number of dimensions, the count of `invokeinterface`, or a switch's number of cases.
  std::int32_t extra;

  /// kIfeq to kJsr, kIfnull and kIfnonnull: `operand` is a target.
  bool is_branch() const {
    return (code >= Bytecode::kIfeq && code <= Bytecode::kJsr) || code == Bytecode::kIfnull ||
           code == Bytecode::kIfnonnull;
  }
  bool is_switch() const { return code == Bytecode::kTableswitch || code == Bytecode::kLookupswitch; }
  /// Whether control can go straight on to `next`. False for kJsr.
  bool falls_through() const {
    return (code < Bytecode::kGoto || code > Bytecode::kReturn) && code != Bytecode::kAthrow;
  }
};

/// Nothing if the opcode is unknown, the instruction is malformed or it runs past the end. Targets are not checked.
std::optional<Instruction> decode(Bytes bytecode, Bci bci);

/// The cases of a decoded switch, in the order in which they are written.
void for_each_case(Bytes bytecode, const Instruction& instruction,
                   FunctionRef<void(std::int32_t key, Bci target)> visit);

/// The element type for the operand of `newarray`, or kVoid if it names none.
Type array_type_of(std::int32_t type_code);

}  // namespace godwit::vm

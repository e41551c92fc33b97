// What instructions take from the operand stack and leave there, as far as the opcode alone decides it.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "vm/classfile/bytecode.h"

namespace godwit::vm::verifier {

/// In the letters of descriptors, deepest operand first. 'L' is any reference.
struct StackShape {
  std::string_view operands;
  std::string_view result;
};

/// By opcode, for the plain forms that `decode` gives. Empty for an instruction that leaves the stack alone, and for
/// those whose operands decide: constants from the pool, fields, calls, `multianewarray`, and the shuffles below.
inline constexpr std::array<StackShape, 256> kStackShapes = [] {
  using enum Bytecode;
  std::array<StackShape, 256> shapes{};
  const auto set = [&](std::string_view operands, std::string_view result, std::initializer_list<Bytecode> codes) {
    for (const Bytecode code : codes) shapes[std::to_underlying(code)] = {operands, result};
  };
  for (StackShape& shape : shapes) shape = {"", ""};

  set("", "I", {kSipush, kIload});
  set("", "J", {kLconst0, kLconst1, kLload});
  set("", "F", {kFconst0, kFconst1, kFconst2, kFload});
  set("", "D", {kDconst0, kDconst1, kDload});
  set("", "L", {kAconstNull, kAload, kNew, kJsr});

  set("I", "", {kIstore, kIreturn, kIfeq, kIfne, kIflt, kIfge, kIfgt, kIfle, kTableswitch, kLookupswitch});
  set("J", "", {kLstore, kLreturn});
  set("F", "", {kFstore, kFreturn});
  set("D", "", {kDstore, kDreturn});
  set("L", "", {kAstore, kAreturn, kIfnull, kIfnonnull, kAthrow, kMonitorenter, kMonitorexit});
  set("II", "", {kIfIcmpeq, kIfIcmpne, kIfIcmplt, kIfIcmpge, kIfIcmpgt, kIfIcmple});
  set("LL", "", {kIfAcmpeq, kIfAcmpne});

  set("II", "I", {kIadd, kIsub, kImul, kIdiv, kIrem, kIand, kIor, kIxor, kIshl, kIshr, kIushr});
  set("JJ", "J", {kLadd, kLsub, kLmul, kLdiv, kLrem, kLand, kLor, kLxor});
  set("JI", "J", {kLshl, kLshr, kLushr});
  set("FF", "F", {kFadd, kFsub, kFmul, kFdiv, kFrem});
  set("DD", "D", {kDadd, kDsub, kDmul, kDdiv, kDrem});
  set("JJ", "I", {kLcmp});
  set("FF", "I", {kFcmpl, kFcmpg});
  set("DD", "I", {kDcmpl, kDcmpg});

  set("I", "I", {kIneg, kI2b, kI2c, kI2s});
  set("I", "J", {kI2l});
  set("I", "F", {kI2f});
  set("I", "D", {kI2d});
  set("J", "I", {kL2i});
  set("J", "J", {kLneg});
  set("J", "F", {kL2f});
  set("J", "D", {kL2d});
  set("F", "I", {kF2i});
  set("F", "J", {kF2l});
  set("F", "F", {kFneg});
  set("F", "D", {kF2d});
  set("D", "I", {kD2i});
  set("D", "J", {kD2l});
  set("D", "F", {kD2f});
  set("D", "D", {kDneg});

  set("I", "L", {kNewarray, kAnewarray});
  set("L", "I", {kArraylength, kInstanceof});
  set("L", "L", {kCheckcast});
  set("LI", "I", {kIaload, kBaload, kCaload, kSaload});
  set("LI", "J", {kLaload});
  set("LI", "F", {kFaload});
  set("LI", "D", {kDaload});
  set("LI", "L", {kAaload});
  set("LII", "", {kIastore, kBastore, kCastore, kSastore});
  set("LIJ", "", {kLastore});
  set("LIF", "", {kFastore});
  set("LID", "", {kDastore});
  set("LIL", "", {kAastore});
  return shapes;
}();

constexpr const StackShape& shape_of(Bytecode code) { return kStackShapes[std::to_underlying(code)]; }

constexpr bool is_array_load(Bytecode code) { return code >= Bytecode::kIaload && code <= Bytecode::kSaload; }
constexpr bool is_array_store(Bytecode code) { return code >= Bytecode::kIastore && code <= Bytecode::kSastore; }

/// For an array load or store. kByte stands for kBoolean too.
constexpr Type element_accessed_by(Bytecode code) {
  const Bytecode first = is_array_load(code) ? Bytecode::kIaload : Bytecode::kIastore;
  return type_of("IJFDLBCS"[static_cast<int>(code) - static_cast<int>(first)]);
}

/// `pop`, `swap`, `dup` and their relatives, which move slots whatever is in them.
class Shuffle {
 public:
  static constexpr bool includes(Bytecode code) { return code >= Bytecode::kPop && code <= Bytecode::kSwap; }

  explicit constexpr Shuffle(Bytecode code) : code_(code) {}

  /// How many slots it takes from the top, as one piece.
  constexpr int moved() const {
    return code_ == Bytecode::kPop2 || (code_ >= Bytecode::kDup2 && code_ <= Bytecode::kDup2X2) ? 2 : 1;
  }

  /// How many more it puts that piece, or a copy of it, under.
  constexpr int passed() const {
    if (code_ == Bytecode::kDupX2 || code_ == Bytecode::kDup2X2) return 2;
    return code_ == Bytecode::kDupX1 || code_ == Bytecode::kDup2X1 || code_ == Bytecode::kSwap ? 1 : 0;
  }

  /// The stack holds at least `moved() + passed()` slots.
  template <typename T>
  void apply(std::vector<T>& stack) const {
    if (code_ == Bytecode::kPop || code_ == Bytecode::kPop2) {
      stack.resize(stack.size() - moved());
    } else if (code_ == Bytecode::kSwap) {
      std::swap(stack.end()[-1], stack.end()[-2]);
    } else {
      const std::array<T, 2> piece{stack.end()[-moved()], stack.back()};
      stack.insert(stack.end() - moved() - passed(), piece.begin(), piece.begin() + moved());
    }
  }

 private:
  Bytecode code_;
};

}  // namespace godwit::vm::verifier

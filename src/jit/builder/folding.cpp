#include "jit/builder/folding.h"

#include <algorithm>

#include "base/options.h"
#include "vm/classes/loader.h"
#include "vm/objects/value.h"

namespace godwit::jit {
namespace {

template <typename Signed>
std::optional<Word> evaluate_in(Opcode code, Word left_bits, Word right_bits) {
  using Unsigned = std::make_unsigned_t<Signed>;
  const auto left = static_cast<Unsigned>(left_bits);
  const auto right = static_cast<Unsigned>(right_bits);
  const auto signed_left = static_cast<Signed>(left);
  const auto signed_right = static_cast<Signed>(right);
  const unsigned distance = right % (8 * sizeof(Signed));
  switch (code) {
    case Opcode::kAdd: return left + right;
    case Opcode::kSub: return left - right;
    case Opcode::kMul: return left * right;
    case Opcode::kNeg: return Unsigned{0} - left;
    case Opcode::kAnd: return left & right;
    case Opcode::kOr: return left | right;
    case Opcode::kXor: return left ^ right;
    case Opcode::kShl: return left << distance;
    case Opcode::kUshr: return left >> distance;
    case Opcode::kShr: return vm::to_word(signed_left >> distance);
    case Opcode::kMin: return vm::to_word(std::min(signed_left, signed_right));
    case Opcode::kMax: return vm::to_word(std::max(signed_left, signed_right));
    case Opcode::kLeadingZeros: return std::countl_zero(left);
    case Opcode::kTrailingZeros: return std::countr_zero(left);
    case Opcode::kDiv:
    case Opcode::kRem:
      if (signed_right <= 0) return std::nullopt;
      return vm::to_word(code == Opcode::kDiv ? signed_left / signed_right : signed_left % signed_right);
    default: return std::nullopt;
  }
}

std::optional<Word> convert(Type type, std::int64_t value) {
  switch (type) {
    case Type::kBoolean: return value & 1;
    case Type::kByte: return vm::to_word(static_cast<std::int8_t>(value));
    case Type::kChar: return vm::to_word(static_cast<std::uint16_t>(value));
    case Type::kShort: return vm::to_word(static_cast<std::int16_t>(value));
    case Type::kInt: return vm::to_word(static_cast<std::int32_t>(value));
    case Type::kFloat: return vm::to_word(static_cast<float>(value));
    case Type::kDouble: return vm::to_word(static_cast<double>(value));
    default: return vm::to_word(value);
  }
}

std::int64_t signed_value(Type type, Word bits) {
  return type == Type::kInt ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
}

/// The library relies on the folding of these classes' finals, and does not write them by reflection.
bool trusts_finals(const vm::Class& holder) {
  if (!holder.loader->is_boot() || holder.name == "java/lang/invoke/CallSite") return false;
  const std::string_view package = holder.package->name;
  return package == "java/lang" || package == "java/lang/invoke" || package.starts_with("jdk/internal/foreign") ||
         (package == "java/util/concurrent/atomic" && holder.name.contains("FieldUpdater"));
}

}  // namespace

std::optional<Word> evaluate(Opcode code, Type type, Word left, Word right) {
  if (code == Opcode::kFromInt) return convert(type, signed_value(Type::kInt, left));
  if (code == Opcode::kFromLong) return convert(type, signed_value(Type::kLong, left));
  if (type == Type::kInt) return evaluate_in<std::int32_t>(code, left, right);
  return type == Type::kLong ? evaluate_in<std::int64_t>(code, left, right) : std::nullopt;
}

bool evaluate_branch(Opcode code, Type type, Word left_bits, Word right_bits) {
  const std::int64_t left = signed_value(type, left_bits);
  const std::int64_t right = signed_value(type, right_bits);
  switch (code) {
    case Opcode::kIfEq: return left == right;
    case Opcode::kIfNe: return left != right;
    case Opcode::kIfLt: return left < right;
    case Opcode::kIfGe: return left >= right;
    case Opcode::kIfGt: return left > right;
    default: return left <= right;
  }
}

Constancy constancy_of(const vm::Field& field) {
  if (!options().constant_fields) return Constancy::kVariable;
  const vm::Class& holder = *field.holder;
  if (field.info->hints.has(vm::Hint::kStable)) return Constancy::kOnceSet;
  if (!field.is(vm::Access::kFinal)) return Constancy::kVariable;
  if (field.is(vm::Access::kStatic)) {
    // System.setOut and its like write finals.
    const bool is_stream = holder.name == "java/lang/System" && field.type == Type::kRef;
    return is_stream ? Constancy::kVariable : Constancy::kConstant;
  }
  return field.is_trusted_final() || trusts_finals(holder) ? Constancy::kConstant : Constancy::kVariable;
}

}  // namespace godwit::jit

#include "classlib/reflection/conversion.h"

#include "vm/objects/exceptions.h"

namespace godwit::classlib {

using vm::Type;

Word widen(vm::Unboxed from, Type to) {
  if (from.type == to) return from.value;
  // The numeric types are declared from narrow to wide, but char and the signed types of its size or less do not mix.
  const bool widens = from.type >= Type::kByte && from.type < to && to != Type::kChar &&
                      !(from.type == Type::kChar && to == Type::kShort);
  if (!widens) vm::throw_new(vm::errors::kIllegalArgument, "argument type mismatch");
  if (from.type == Type::kFloat) return vm::to_word(double{vm::from_word<float>(from.value)});
  const auto integer =
      from.type == Type::kLong ? vm::from_word<std::int64_t>(from.value) : vm::from_word<std::int32_t>(from.value);
  switch (to) {
    case Type::kLong: return vm::to_word(integer);
    case Type::kFloat: return vm::to_word(static_cast<float>(integer));
    case Type::kDouble: return vm::to_word(static_cast<double>(integer));
    default: return from.value;
  }
}

Word unbox_and_widen(vm::Object* wrapper, Type to) {
  if (wrapper == nullptr) vm::throw_new(vm::errors::kIllegalArgument);
  return widen(vm::unbox(wrapper), to);
}

}  // namespace godwit::classlib

// The types of the JVM, as far as a descriptor's first character tells them apart.
#pragma once

#include <cstdint>
#include <utility>

namespace godwit::vm {

enum class Type : std::uint8_t { kVoid, kBoolean, kByte, kChar, kShort, kInt, kLong, kFloat, kDouble, kRef };

inline constexpr int kTypeCount = 10;

/// `letter` starts a valid descriptor.
constexpr Type type_of(char letter) {
  switch (letter) {
    case 'V': return Type::kVoid;
    case 'Z': return Type::kBoolean;
    case 'B': return Type::kByte;
    case 'C': return Type::kChar;
    case 'S': return Type::kShort;
    case 'I': return Type::kInt;
    case 'J': return Type::kLong;
    case 'F': return Type::kFloat;
    case 'D': return Type::kDouble;
    default: return Type::kRef;
  }
}

constexpr char letter_of(Type type) { return "VZBCSIJFDL"[std::to_underlying(type)]; }

/// log2 of the size in a field or an array.
constexpr int size_shift_of(Type type) {
  switch (type) {
    case Type::kBoolean:
    case Type::kByte: return 0;
    case Type::kChar:
    case Type::kShort: return 1;
    case Type::kInt:
    case Type::kFloat: return 2;
    default: return 3;
  }
}

/// The type of the value once it is loaded.
constexpr Type promoted(Type type) { return type >= Type::kBoolean && type < Type::kInt ? Type::kInt : type; }

/// Whether bytecode gives it two local variables.
constexpr bool is_wide(Type type) { return type == Type::kLong || type == Type::kDouble; }

constexpr bool is_floating(Type type) { return type == Type::kFloat || type == Type::kDouble; }

}  // namespace godwit::vm

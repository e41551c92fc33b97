// What the verifier knows about one local variable or one place on the operand stack (JVMS 4.10.1.2).
#pragma once

#include <cstdint>

#include "vm/classfile/bytecode.h"

namespace godwit::vm::verifier {

/// A class's number in a TypeSystem.
using ClassId = std::uint32_t;

inline constexpr ClassId kObjectId = 0;

struct SlotType {
  enum class Kind : std::uint8_t {
    kTop,        // Unusable.
    kPrimitive,  // An int, a float, or the first slot of a long or a double.
    kSecondHalf,
    kReturnAddress,  // Of the subroutine that starts at the index `id`.
    // The rest are references.
    kUninitializedThis,
    kUninitialized,  // Made by the `new` at the index `id`.
    kNull,
    kObject,  // An instance of the class `id`, or an array.
  };

  Kind kind = Kind::kTop;
  /// A primitive's type, or an array's innermost element's. kRef wherever `id` is a class.
  Type element = Type::kVoid;
  std::uint16_t dimensions = 0;
  std::uint32_t id = 0;

  static constexpr SlotType primitive(Type type) { return {Kind::kPrimitive, promoted(type)}; }
  static constexpr SlotType object(ClassId id, std::uint16_t dimensions = 0) {
    return {Kind::kObject, Type::kRef, dimensions, id};
  }
  static constexpr SlotType primitive_array(Type element, std::uint16_t dimensions = 1) {
    return {Kind::kObject, element, dimensions};
  }
  static constexpr SlotType at(Kind kind, Bci bci) { return {kind, Type::kVoid, 0, static_cast<std::uint32_t>(bci)}; }

  bool operator==(const SlotType&) const = default;

  bool is_reference() const { return kind >= Kind::kUninitializedThis; }
  bool is_initialized_reference() const { return kind >= Kind::kNull; }
  bool is_array() const { return dimensions > 0; }
  bool is_reference_array() const { return dimensions > (element == Type::kRef ? 0 : 1); }
  bool is_wide() const { return kind == Kind::kPrimitive && vm::is_wide(element); }
  int slots() const { return is_wide() ? 2 : 1; }

  /// Of an array of references.
  SlotType component() const { return {kind, element, static_cast<std::uint16_t>(dimensions - 1), id}; }
  SlotType array() const { return {kind, element, static_cast<std::uint16_t>(dimensions + 1), id}; }
};

inline constexpr SlotType kTop{};
inline constexpr SlotType kSecondHalf{SlotType::Kind::kSecondHalf};
inline constexpr SlotType kUninitializedThis{SlotType::Kind::kUninitializedThis};
inline constexpr SlotType kNull{SlotType::Kind::kNull};
inline constexpr SlotType kObject = SlotType::object(kObjectId);
inline constexpr SlotType kInt = SlotType::primitive(Type::kInt);
/// Only ever a method's result.
inline constexpr SlotType kVoid = SlotType::primitive(Type::kVoid);

}  // namespace godwit::vm::verifier

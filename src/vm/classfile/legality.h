// Which names, descriptors and modifiers a class file may hold (JVMS 4.1 to 4.6). Any input is allowed.
#pragma once

#include <string_view>

#include "vm/classfile/class_file.h"

namespace godwit::vm {

/// The major versions at which the format changed.
namespace version {
inline constexpr int kJava1Dot4 = 48;
inline constexpr int kJava5 = 49;
inline constexpr int kJava6 = 50;
inline constexpr int kJava7 = 51;
inline constexpr int kJava8 = 52;
inline constexpr int kJava9 = 53;
inline constexpr int kJava11 = 55;
inline constexpr int kJava12 = 56;
inline constexpr int kJava16 = 60;
inline constexpr int kJava17 = 61;
}  // namespace version

inline constexpr std::size_t kMaxArrayDimensions = 255;

bool is_legal_field_name(std::string_view name);
bool is_legal_method_name(std::string_view name);
/// In internal form, or the descriptor of an array.
bool is_legal_class_name(std::string_view name);
bool is_legal_field_descriptor(std::string_view descriptor);
bool is_legal_method_descriptor(std::string_view descriptor);

bool are_legal_class_modifiers(Flags<Access> access, int major_version);
bool are_legal_field_modifiers(Flags<Access> access, const ClassFile& holder);
bool are_legal_method_modifiers(Flags<Access> access, bool is_constructor, const ClassFile& holder);

template <typename... Flag>
constexpr std::uint16_t mask_of(Flag... flags) {
  return (static_cast<std::uint16_t>(flags) | ...);
}

}  // namespace godwit::vm

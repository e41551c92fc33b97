#include "vm/classfile/legality.h"

#include <algorithm>
#include <bit>

namespace godwit::vm {
namespace {

using enum Access;

bool is_reserved(char letter) { return letter == '.' || letter == ';' || letter == '[' || letter == '/'; }

bool is_legal_binary_name(std::string_view name) {
  char previous = '/';
  for (const char letter : name) {
    if (is_reserved(letter) && (letter != '/' || previous == '/')) return false;
    previous = letter;
  }
  return previous != '/';
}

/// The length of the field descriptor with which `text` starts, or 0 if there is none.
std::size_t descriptor_length(std::string_view text) {
  const std::size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMaxArrayDimensions) return 0;
  const char letter = text[dimensions];
  if (letter != 'L') return type_of(letter) == Type::kRef || letter == 'V' ? 0 : dimensions + 1;
  const std::size_t end = text.find(';');
  if (end == std::string_view::npos) return 0;
  return is_legal_binary_name(text.substr(dimensions + 1, end - dimensions - 1)) ? end + 1 : 0;
}

template <typename... Flag>
int count_of(Flags<Access> access, Flag... flags) {
  return std::popcount(static_cast<unsigned>(access.bits & mask_of(flags...)));
}

bool are_legal_interface_method_modifiers(Flags<Access> access, int major_version) {
  if (major_version >= version::kJava8) {
    return count_of(access, kPublic, kPrivate) == 1 &&
           count_of(access, kNative, kProtected, kFinal, kSynchronized) == 0;
  }
  return access.has(kPublic) && access.has(kAbstract) &&
         (major_version < version::kJava5 || count_of(access, kPrivate, kProtected) == 0);
}

}  // namespace

bool is_legal_field_name(std::string_view name) { return !name.empty() && std::ranges::none_of(name, is_reserved); }

bool is_legal_method_name(std::string_view name) {
  if (name == "<init>" || name == "<clinit>") return true;
  const auto is_illegal = [](char letter) { return is_reserved(letter) || letter == '<' || letter == '>'; };
  return !name.empty() && std::ranges::none_of(name, is_illegal);
}

bool is_legal_class_name(std::string_view name) {
  return name.starts_with('[') ? is_legal_field_descriptor(name) : is_legal_binary_name(name);
}

bool is_legal_field_descriptor(std::string_view descriptor) {
  return !descriptor.empty() && descriptor_length(descriptor) == descriptor.size();
}

bool is_legal_method_descriptor(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return false;
  descriptor.remove_prefix(1);
  while (const std::size_t length = descriptor_length(descriptor)) descriptor.remove_prefix(length);
  return descriptor == ")V" || (descriptor.starts_with(')') && is_legal_field_descriptor(descriptor.substr(1)));
}

bool are_legal_class_modifiers(Flags<Access> access, int major_version) {
  if (access.has(kAbstract) && access.has(kFinal)) return false;
  if (access.has(kInterface) && !access.has(kAbstract)) return false;
  if (major_version < version::kJava5) return true;
  return access.has(kInterface) ? count_of(access, kSuper, kEnum) == 0 : !access.has(kAnnotation);
}

bool are_legal_field_modifiers(Flags<Access> access, const ClassFile& holder) {
  if (count_of(access, kPublic, kProtected, kPrivate) > 1 || count_of(access, kFinal, kVolatile) > 1) return false;
  if (!holder.access.has(kInterface)) return true;
  return count_of(access, kPublic, kStatic, kFinal) == 3 && !access.has(kTransient) &&
         (holder.major_version < version::kJava5 || !access.has(kEnum));
}

bool are_legal_method_modifiers(Flags<Access> access, bool is_constructor, const ClassFile& holder) {
  const bool since_java5 = holder.major_version >= version::kJava5;
  if (access.has(kAbstract)) {
    if (is_constructor || count_of(access, kFinal, kNative, kPrivate, kStatic) != 0) return false;
    const bool is_strict = access.has(kStrict) && holder.major_version < version::kJava17;
    if (since_java5 && (access.has(kSynchronized) || is_strict)) return false;
  }
  if (holder.access.has(kInterface)) return are_legal_interface_method_modifiers(access, holder.major_version);
  if (count_of(access, kPublic, kProtected, kPrivate) > 1) return false;
  if (!is_constructor) return true;
  return count_of(access, kStatic, kFinal, kSynchronized, kNative) == 0 && !(since_java5 && access.has(kBridge));
}

}  // namespace godwit::vm

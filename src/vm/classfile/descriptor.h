// Walks over descriptors that the parser has already checked.
#pragma once

#include <string>
#include <string_view>

#include "vm/classfile/type.h"

namespace godwit::vm {

/// The field descriptor with which `text` starts.
constexpr std::string_view first_descriptor(std::string_view text) {
  const std::size_t element = text.find_first_not_of('[');
  return text.substr(0, (text[element] == 'L' ? text.find(';', element) : element) + 1);
}

/// Calls `visit` with each parameter's descriptor, and returns the result's.
template <typename Visit>
constexpr std::string_view for_each_parameter(std::string_view method_descriptor, Visit visit) {
  std::string_view rest = method_descriptor.substr(1);
  while (rest.front() != ')') {
    const std::string_view parameter = first_descriptor(rest);
    visit(parameter);
    rest.remove_prefix(parameter.size());
  }
  return rest.substr(1);
}

/// "java/lang/String" as "java.lang.String".
std::string dotted(std::string_view internal_name);

/// "int", "void" and so on. Not for kRef.
std::string_view keyword_of(Type type);

/// "[Ljava/lang/String;" as "java.lang.String[]", and "I" as "int".
std::string source_name(std::string_view descriptor);

/// "indexOf" and "(II)I" as "int indexOf(int, int)".
std::string source_signature(std::string_view name, std::string_view method_descriptor);

/// "java/lang/String" as "java/lang", and a name with no slash as "".
constexpr std::string_view package_name_of(std::string_view class_name) {
  const std::size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

}  // namespace godwit::vm

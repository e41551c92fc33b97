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

/// "[Ljava/lang/String;" as "java.lang.String[]", and "I" as "int".
std::string source_name(std::string_view descriptor);

}  // namespace godwit::vm

#include "vm/classfile/descriptor.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/format.h"

namespace godwit::vm {

std::string dotted(std::string_view internal_name) {
  std::string name(internal_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

std::string_view keyword_of(Type type) {
  static constexpr std::array<std::string_view, kTypeCount> kKeywords{"void", "boolean", "byte",  "char",  "short",
                                                                      "int",  "long",    "float", "double"};
  return kKeywords[std::to_underlying(type)];
}

std::string source_name(std::string_view descriptor) {
  const std::size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name = element.front() == 'L' ? dotted(element.substr(1, element.size() - 2))
                                            : std::string(keyword_of(type_of(element.front())));
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

std::string source_signature(std::string_view name, std::string_view method_descriptor) {
  std::string parameters;
  const std::string_view result = for_each_parameter(method_descriptor, [&](std::string_view parameter) {
    if (!parameters.empty()) parameters += ", ";
    parameters += source_name(parameter);
  });
  return format("{} {}({})", source_name(result), name, parameters);
}

}  // namespace godwit::vm

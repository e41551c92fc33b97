#include "jfr/events/method_filter.h"

#include <algorithm>
#include <stdexcept>

#include "base/text/format.h"
#include "base/text/words.h"
#include "vm/classes/class.h"
#include "vm/classfile/modified_utf8.h"

namespace godwit::jfr {
namespace {

bool is_identifier(std::string_view text) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80; };
  return !text.empty() && std::ranges::all_of(text, is_allowed);
}

bool is_class_name(std::string_view text) {
  const std::size_t dot = text.find('.');
  return is_identifier(text.substr(0, dot)) && (dot == std::string_view::npos || is_class_name(text.substr(dot + 1)));
}

std::string internal_name(std::string_view text) {
  std::string name = vm::from_standard_utf8(text);
  std::ranges::replace(name, '.', '/');
  return name;
}

}  // namespace

MethodFilter::MethodFilter(std::string_view text) {
  for (const std::string_view piece : split(text, ';')) {
    if (const std::string_view rule = trimmed(piece); !rule.empty()) rules_.push_back(parse(rule));
  }
}

MethodFilter::Rule MethodFilter::parse(std::string_view text) {
  if (is_class_name(text)) return {internal_name(text), {}, {}};
  if (text.starts_with('@') && is_class_name(text.substr(1)))
    return {{}, {}, 'L' + internal_name(text.substr(1)) + ';'};
  if (const std::size_t colons = text.find("::"); colons != std::string_view::npos) {
    const std::string_view holder = text.substr(0, colons);
    const std::string_view name = text.substr(colons + 2);
    if ((holder.empty() || is_class_name(holder)) && (is_identifier(name) || name == "<init>" || name == "<clinit>")) {
      return {internal_name(holder), internal_name(name), {}};
    }
  }
  throw std::runtime_error(
      format("'{}' is no method filter: expected pkg.Class, pkg.Class::name, ::name or @pkg.Annotation", text));
}

bool MethodFilter::matches(const vm::Method& method) const {
  if (method.info->code == nullptr || method.is(vm::Access::kSynthetic) || method.is_hidden()) return false;
  const vm::ClassFile& file = *method.holder->file;
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (!rule.annotation.empty()) {
      return vm::has_annotation(*method.info->reflection, file.pool, rule.annotation) ||
             vm::has_annotation(*file.reflection, file.pool, rule.annotation);
    }
    return (rule.holder.empty() || rule.holder == method.holder->name) &&
           (rule.name.empty() || rule.name == method.name());
  });
}

}  // namespace godwit::jfr

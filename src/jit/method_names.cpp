#include "jit/method_names.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/text/format.h"
#include "vm/classes/class.h"

namespace godwit::jit {

std::string name_of(const vm::Method& method) { return format("{}::{}", method.holder->java_name(), method.name()); }

bool is_named_by(std::span<const std::string> patterns, const vm::Method& method) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name_of(method).c_str(), 0) == 0; });
}

}  // namespace godwit::jit

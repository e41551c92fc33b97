#include "base/text.h"

#include <fmt/format-inl.h>

#include <cstdio>

namespace godwit {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

void print_error_line(std::string_view line) {
  const std::string whole = std::string(line) + '\n';
  static_cast<void>(std::fwrite(whole.data(), 1, whole.size(), stderr));
}

}  // namespace godwit

// Compiles {fmt}'s code into this file. Its shared library would bring a second C++ runtime into libjvm.so.
#define FMT_HEADER_ONLY
#include "base/text.h"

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

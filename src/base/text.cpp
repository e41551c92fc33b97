// Compiles {fmt}'s code into this file. Its shared library would bring a second C++ runtime into libjvm.so.
#define FMT_HEADER_ONLY
#include "base/text.h"

#include "base/process.h"

namespace godwit {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

void print_error_line(std::string_view line) { print_text(stderr, std::string(line) + '\n'); }

}  // namespace godwit

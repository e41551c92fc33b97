#include "base/text/format.h"

#include "base/process.h"

namespace godwit {

std::string format_packed(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

void print_error_line(std::string_view line) { print_text(stderr, std::string(line) + '\n'); }

}  // namespace godwit

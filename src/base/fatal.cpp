#include "base/fatal.h"

#include <cstdlib>

#include "base/text/format.h"

namespace godwit {

void fatal(std::string_view message) {
  print_error_line(format("Godwit: fatal error: {}", message));
  std::abort();
}

void check_failed(const char* condition, const char* file, int line) {
  fatal(format("{}:{}: check failed: {}", file, line, condition));
}

}  // namespace godwit

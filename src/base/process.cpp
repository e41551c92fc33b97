#include "base/process.h"

#include <cstdlib>

namespace godwit {
namespace {

void print(std::FILE* stream, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  process_hooks.print(stream, pattern, arguments);
  va_end(arguments);
}

}  // namespace

void print_text(std::FILE* stream, std::string_view text) {
  print(stream, "%.*s", static_cast<int>(text.size()), text.data());
  static_cast<void>(std::fflush(stream));
}

void exit_process(int status) {
  if (process_hooks.exit != nullptr) process_hooks.exit(status);
  std::exit(status);
}

void abandon_process(int status) {
  if (process_hooks.abort != nullptr) process_hooks.abort();
  std::_Exit(status);
}

void out_of_native_memory() {
  print_text(stderr, "Godwit: the system has no more memory for the VM's own data. Raise its limit, or lower -Xmx.\n");
  abandon_process(1);
}

}  // namespace godwit

// Any text, as options, as an attach request and as modified UTF-8.
#include "base/fatal.h"
#include "boot/command_line.h"
#include "classlib/service/attach_request.h"
#include "vm/classfile/modified_utf8.h"

using namespace godwit;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    const boot::Host host{.processors = 2, .memory = kGiB, .java_home = "/jdk", .library_path = ""};
    boot::parse_command_line(boot::split_options(text), host, size % 2 == 0);
  } catch (const boot::BadOption&) {
  }
  try {
    classlib::parse_attach_request(text);
  } catch (const std::runtime_error&) {
  }
  const std::string standard = vm::to_standard_utf8(text);
  GW_CHECK(vm::to_standard_utf8(vm::from_standard_utf8(standard)) == standard);
  return 0;
}

// Any text: as options with those of the recorder, as an attach request, as a descriptor and as modified UTF-8.
#include "base/fatal.h"
#include "boot/command_line.h"
#include "boot/option_table.h"
#include "classlib/service/attach_request.h"
#include "classlib/service/command_arguments.h"
#include "jfr/control/parameters.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/classfile/modified_utf8.h"

using namespace godwit;

namespace {

const boot::Host kHost{.processors = 2, .memory = kGiB, .java_home = "/jdk", .library_path = ""};

void as_options(std::string_view text) {
  const boot::CommandLine line = boot::parse_command_line(boot::split_options(text), kHost, text.size() % 2 == 0);
  if (line.options.print_flags) boot::final_flags(line, boot::parse_command_line({}, kHost, false));
  jfr::RecorderOptions shared;
  for (const std::string& each : line.options.flight_recorder_options) jfr::parse_recorder_options(each, shared);
  for (const std::string& each : line.options.flight_recordings) {
    // A file of settings would be opened, wherever it is.
    if (each.contains("settings") && each.contains('/')) continue;
    jfr::destination_of(jfr::parse_parameters(each).filename, 1, 1, 0);
  }
}

void as_attach_request(std::string_view text) {
  const std::optional<classlib::AttachRequest> request = classlib::parse_attach_request(text);
  if (!request) return;
  classlib::Arguments arguments(request->arguments[0]);
  arguments.take_switch("-all");
  arguments.take_next("filename");
  arguments.finish();
}

/// What passes the check must be safe for the walks that check nothing.
void as_descriptor(std::string_view text) {
  if (vm::is_legal_method_descriptor(text)) vm::source_signature("method", text);
  if (vm::is_legal_field_descriptor(text) || (vm::is_legal_class_name(text) && text.starts_with('['))) {
    GW_CHECK(vm::first_descriptor(text) == text);
    vm::source_name(text);
  }
}

void as_modified_utf8(std::string_view text) {
  const std::string standard = vm::to_standard_utf8(text);
  GW_CHECK(vm::to_standard_utf8(vm::from_standard_utf8(standard)) == standard);
  if (vm::is_legal_modified_utf8(text, false))
    GW_CHECK(vm::encode_modified_utf8(vm::decode_modified_utf8(text)) == text);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {  // NOLINT(*-identifier-naming)
  chosen_options.java_home = boot::inspect_host().java_home;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT(*-identifier-naming)
  for (const auto read : {as_options, as_attach_request, as_descriptor, as_modified_utf8}) {
    try {
      read({reinterpret_cast<const char*>(data), size});
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a refusal is no fault.
    }
  }
  return 0;
}

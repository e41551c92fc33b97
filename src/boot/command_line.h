// From the options that a launcher passes to the VM's Options.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "boot/host.h"

namespace godwit::boot {

/// Its message is what HotSpot prints for the same mistake, where HotSpot has the option.
struct BadOption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Each option is well formed, but no heap can be as they ask.
struct ImpossibleHeap : BadOption {
  using BadOption::BadOption;
};

struct CommandLine {
  Options options;
  /// Lines for stderr, about options that were accepted and do nothing.
  std::vector<std::string> notices;
  bool wants_help = false;
  double max_heap_percentage = 25;
  /// How many values each numbered property, such as jdk.module.addopens, has had.
  std::map<std::string_view, int> counts;
};

/// Applies the arguments in order, then fills in the defaults and the VM's own system properties. Throws BadOption.
CommandLine parse_command_line(std::span<const std::string> arguments, const Host& host, bool ignore_unrecognized);

/// The words of JAVA_TOOL_OPTIONS: white space separates them unless it is quoted. Throws BadOption.
std::vector<std::string> split_options(std::string_view text);

}  // namespace godwit::boot

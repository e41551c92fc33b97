// The parameters of -XX:StartFlightRecording.
#pragma once

#include <ctime>
#include <string>
#include <string_view>

#include "base/bits.h"
#include "jfr/events/settings.h"

namespace godwit::jfr {

struct Parameters {
  std::string name = "1";
  std::string filename;  // As it was given: see `destination_of`.
  Nanos delay = 0;
  Nanos duration = 0;  // 0 lasts until the VM exits.
  Nanos flush_interval = kNanosPerSecond;
  std::size_t max_chunk_size = 12 * kMiB;
  bool dump_on_exit = true;
  Settings settings;
};

/// Throws std::runtime_error, with a message that names the parameter at fault.
Parameters parse_parameters(std::string_view text);

/// Expands %p, %t and %%, and makes up a name if `filename` is empty or a directory.
std::string destination_of(std::string_view filename, int pid, std::time_t now);

}  // namespace godwit::jfr

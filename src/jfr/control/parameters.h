// The parameters of -XX:StartFlightRecording and JFR.start, and those of -XX:FlightRecorderOptions.
//
// Mistakes are std::runtime_error, with a message that names the parameter at fault.
#pragma once

#include <ctime>

#include "jfr/control/choices.h"

namespace godwit::jfr {

struct Parameters {
  static constexpr std::size_t kDefaultMaxSize = 250 * kMiB;

  std::string name;      // Empty for its id.
  std::string filename;  // As it was given: see `destination_of`.
  Nanos delay = 0;
  Nanos duration = 0;  // 0 lasts until it is stopped. In the next three, 0 is no limit.
  Nanos max_age = 0;
  std::size_t max_size = 0;
  std::size_t max_chunk_size = 0;
  bool has_default_limit = false;
  Nanos flush_interval = kNanosPerSecond;
  bool to_disk = true;
  std::optional<bool> dump_on_exit;
  std::vector<std::string> reports;  // Views to print at exit.
  Choices choices;
};

/// What all recordings share.
struct RecorderOptions {
  std::size_t max_chunk_size = 12 * kMiB;
  std::size_t memory_size = 10 * kMiB;  // What a recording keeps that is not on disk.
  std::size_t stack_depth = 256;
  std::size_t old_object_queue_size = 256;
  std::string repository;  // Empty for java.io.tmpdir.
  bool preserve_repository = false;

  bool operator==(const RecorderOptions&) const = default;
};

/// Constant once there has been a recording, or jdk.jfr is awake.
inline RecorderOptions recorder_options;

Parameters parse_parameters(std::string_view text, char separator = ',');
void set_recorder_option(const Parameter& option, RecorderOptions& options);
void parse_recorder_options(std::string_view text, RecorderOptions& options);

/// Expands %p, %t and %%, and makes up a name if `filename` is empty or a directory.
std::string destination_of(std::string_view filename, int pid, std::int64_t id, std::time_t now);

/// What `help` prints.
extern const std::string_view kParameterHelp;

}  // namespace godwit::jfr

// What tools are told about how this VM was started. Any thread may ask.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"

namespace godwit::classlib {

/// When the library was loaded, on the monotonic clock and as time since 1970.
Nanos start_time();
Nanos start_wall_time();

/// A system property as it was at the start, or nothing.
std::string launch_property(std::string_view name);

/// The VM's options, with spaces between them.
std::string vm_arguments();

/// "2027-01-04 12:13:14".
std::string local_time_text();

/// One of HotSpot's flags that has a true answer here. Libraries read them to learn the size of a reference or a heap.
struct Flag {
  std::string_view name;
  std::variant<bool, std::int64_t> value;

  /// "-XX:+Name" or "-XX:Name=value".
  std::string as_option() const;
  bool is_on_command_line() const;
};

std::vector<Flag> flags();

}  // namespace godwit::classlib

// What the VM finds out about the machine and about where it is installed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace godwit::boot {

struct Host {
  unsigned processors = 1;
  std::size_t memory = 0;
  /// Whether a control group lowered either of those.
  bool is_limited = false;
  std::size_t address_space = SIZE_MAX;
  /// Empty if none was found.
  std::string java_home;
  std::string library_path;  // LD_LIBRARY_PATH
};

Host inspect_host();

/// To the hard limit, as HotSpot does. Servers count on more than the usual 1,024.
void raise_descriptor_limit();

/// Throws std::runtime_error, with a message for the user, unless `java_home` holds a JDK 25.
void require_supported_jdk(const std::string& java_home);

/// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace godwit::boot

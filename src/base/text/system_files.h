// The small text files of /proc and /sys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace godwit {

/// Empty if it cannot be read.
std::string read_system_file(const std::string& path);

/// The rest of the first line that starts with `key`, without the separators and quotes around it.
std::string_view value_in(std::string_view text, std::string_view key);

/// The number that the text starts with.
std::optional<std::int64_t> number_in(std::string_view text);

}  // namespace godwit

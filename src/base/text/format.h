// Text formatting.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace godwit {

/// std::vformat, compiled once. Each file that called it would take seconds longer to compile.
std::string format_packed(std::string_view pattern, std::format_args arguments);

/// As std::format. It is an object, so that lookup by the types of its arguments does not find that function as well.
// NOLINTNEXTLINE(readability-identifier-naming)
inline constexpr auto format = []<typename... Args>(std::format_string<Args...> pattern, Args&&... arguments) static {
  return format_packed(pattern.get(), std::make_format_args(arguments...));
};

/// Writes one line to stderr in a single call, so that lines from several threads do not mix.
void print_error_line(std::string_view line);

}  // namespace godwit

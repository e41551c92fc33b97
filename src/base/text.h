// Text formatting through {fmt}. Only text.cpp includes the heavy half of that library.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace godwit {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Args>
std::string format(fmt::format_string<Args...> pattern, Args&&... arguments) {
  return format_packed(pattern, fmt::make_format_args(arguments...));
}

/// Writes one line to stderr in a single call, so that lines from several threads do not mix.
void print_error_line(std::string_view line);

}  // namespace godwit

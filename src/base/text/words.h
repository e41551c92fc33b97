// Cutting text into parts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace godwit {

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n");

/// Of ASCII letters.
std::string lower_case(std::string_view text);

/// Without the empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Of a line of options or arguments. White space separates words unless it is quoted.
/// Nothing if a quote is not closed.
std::optional<std::vector<std::string>> split_words(std::string_view text);

}  // namespace godwit

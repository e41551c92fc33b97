// Splits a line of options or arguments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace godwit {

/// White space separates words unless it is quoted. Nothing if a quote is not closed.
std::optional<std::vector<std::string>> split_words(std::string_view text);

}  // namespace godwit

#include "base/text/words.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace godwit {

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::optional<std::vector<std::string>> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char open_quote = 0;
  for (const char character : text) {
    const bool separates = open_quote == 0 && std::isspace(static_cast<unsigned char>(character)) != 0;
    if (!separates && !in_word) words.emplace_back();
    in_word = !separates;
    if (open_quote == 0 ? character == '"' || character == '\'' : character == open_quote) {
      open_quote = open_quote == 0 ? character : '\0';
    } else if (in_word) {
      words.back() += character;
    }
  }
  if (open_quote != 0) return std::nullopt;
  return words;
}

}  // namespace godwit

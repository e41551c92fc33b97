#include "base/words.h"

#include <cctype>

namespace godwit {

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

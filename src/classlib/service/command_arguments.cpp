#include "classlib/service/command_arguments.h"

#include "base/text/format.h"
#include "base/text/words.h"
#include "vm/diagnostic_commands.h"

namespace godwit::classlib {

Arguments::Arguments(std::string_view text) {
  std::optional<std::vector<std::string>> words = split_words(text);
  if (!words) throw vm::CommandError(format("Unmatched quote in {}", text));
  words_ = *std::move(words);
}

bool Arguments::take_switch(std::string_view name) {
  std::erase(words_, format("{}=false", name));
  return std::erase(words_, name) + std::erase(words_, format("{}=true", name)) != 0;
}

std::string Arguments::take_next(std::string_view what) {
  if (words_.empty()) throw vm::CommandError(format("The argument '{}' is mandatory.", what));
  if (words_.front().starts_with('-')) finish();
  return *take_optional();
}

std::optional<std::string> Arguments::take_optional() {
  if (words_.empty()) return std::nullopt;
  std::string word = std::move(words_.front());
  words_.erase(words_.begin());
  return word;
}

void Arguments::finish() const {
  if (!words_.empty()) throw vm::CommandError(format("Unknown argument '{}' in diagnostic command.", words_.front()));
}

}  // namespace godwit::classlib

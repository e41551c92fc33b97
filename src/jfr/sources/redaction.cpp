#include "jfr/sources/redaction.h"

#include <algorithm>
#include <vector>

#include "base/text/words.h"

namespace godwit::jfr {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kRedacted = "[REDACTED]";
constexpr std::string_view kSecretWords[] = {"pass", "pwd", "secret", "token", "credential", "auth", "key", "jaas"};

std::size_t find_secret_word(std::string_view argument) {
  const std::string lower = lower_case(argument);
  std::size_t first = kNone;
  for (const std::string_view word : kSecretWords) first = std::min(first, lower.find(word));
  return first;
}

/// scheme://user:password@host
std::string without_url_password(std::string_view argument) {
  const std::size_t scheme_end = argument.find("://");
  const std::size_t colon = scheme_end == kNone ? kNone : argument.find(':', scheme_end + 1);
  const std::size_t at = argument.rfind('@');
  std::string result(argument);
  if (at != kNone && colon < at) result.replace(colon + 1, at - colon - 1, kRedacted);
  return result;
}

std::string redact(std::span<const std::string> arguments, bool secrets_may_be_split) {
  std::string result;
  bool secret_is_next = false;
  bool in_secret = false;
  for (const std::string& original : arguments) {
    const bool is_option = original.starts_with('-');
    if (in_secret && secrets_may_be_split && !is_option) continue;
    if (!result.empty()) result += ' ';

    const std::string argument = without_url_password(original);
    const std::size_t word = find_secret_word(argument);
    const std::size_t separator = argument.find_first_of("=:", word);
    // An option that takes no value may come right before one that has a secret.
    const bool is_value = secret_is_next;
    in_secret = is_value || separator != kNone;
    secret_is_next = is_option && word != kNone && separator == kNone && !argument.contains('=');
    if (!is_value) result += argument.substr(0, in_secret ? separator + 1 : kNone);
    if (in_secret) result += kRedacted;
    in_secret = in_secret && !secret_is_next;
  }
  return result;
}

}  // namespace

std::string redact_arguments(std::span<const std::string> arguments) { return redact(arguments, false); }

std::string redact_command(std::string_view command) {
  const std::vector<std::string_view> words = split(command, ' ');
  return redact(std::vector<std::string>(words.begin(), words.end()), true);
}

std::string redact_value(std::string_view name, std::string_view value) {
  if (find_secret_word(name) != kNone) return std::string(kRedacted);
  std::string redacted = redact_command(value);
  return redacted.contains(kRedacted) ? redacted : std::string(value);
}

}  // namespace godwit::jfr

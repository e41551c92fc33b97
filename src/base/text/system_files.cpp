#include "base/text/system_files.h"

#include <fcntl.h>

#include <array>
#include <charconv>

#include "base/descriptor.h"
#include "base/text/words.h"

namespace godwit {

std::string read_system_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; file && (size = read(file.get(), part.data(), part.size())) > 0;)
    text.append(part.data(), size);
  return text;
}

std::string_view value_in(std::string_view text, std::string_view key) {
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(key)) return trimmed(line.substr(key.size()), " \t:=\"");
  }
  return {};
}

std::optional<std::int64_t> number_in(std::string_view text) {
  std::int64_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

}  // namespace godwit

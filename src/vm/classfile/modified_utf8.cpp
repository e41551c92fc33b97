#include "vm/classfile/modified_utf8.h"

#include <algorithm>
#include <cstdint>

namespace godwit::vm {
namespace {

struct Decoded {
  char16_t unit;
  std::size_t length;
};

/// The first UTF-16 unit of `bytes`, which is not empty.
Decoded decode_first(std::string_view bytes) {
  const auto byte = [&](std::size_t index) -> unsigned { return static_cast<std::uint8_t>(bytes[index]); };
  const auto continues = [&](std::size_t index) { return index < bytes.size() && (byte(index) & 0xC0) == 0x80; };
  const unsigned first = byte(0);
  if ((first & 0xE0) == 0xC0 && continues(1)) return {static_cast<char16_t>((first & 0x1F) << 6 | (byte(1) & 0x3F)), 2};
  if ((first & 0xF0) == 0xE0 && continues(1) && continues(2)) {
    return {static_cast<char16_t>((first & 0x0F) << 12 | (byte(1) & 0x3F) << 6 | (byte(2) & 0x3F)), 3};
  }
  return {static_cast<char16_t>(first), 1};
}

std::size_t modified_length_of(char16_t unit) {
  if (unit != 0 && unit < 0x80) return 1;
  return unit < 0x800 ? 2 : 3;
}

void append_encoded(std::string& out, char32_t code, std::size_t length) {
  constexpr unsigned kLeadBits[] = {0, 0, 0xC0, 0xE0, 0xF0};
  std::size_t shift = 6 * (length - 1);
  out += static_cast<char>(kLeadBits[length] | code >> shift);
  while (shift != 0) {
    shift -= 6;
    out += static_cast<char>(0x80 | (code >> shift & 0x3F));
  }
}

bool is_plain_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char byte) { return static_cast<std::int8_t>(byte) > 0; });
}

bool is_high_surrogate(char16_t unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(char16_t unit) { return (unit & 0xFC00) == 0xDC00; }

}  // namespace

std::u16string decode_modified_utf8(std::string_view bytes) {
  std::u16string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const Decoded first = decode_first(bytes);
    text += first.unit;
    bytes.remove_prefix(first.length);
  }
  return text;
}

std::string encode_modified_utf8(std::u16string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char16_t unit : text) append_encoded(bytes, unit, modified_length_of(unit));
  return bytes;
}

bool is_legal_modified_utf8(std::string_view bytes, bool allow_overlong) {
  if (is_plain_ascii(bytes)) return true;
  while (!bytes.empty()) {
    const Decoded first = decode_first(bytes);
    const std::size_t shortest = modified_length_of(first.unit);
    if (first.length < shortest || (first.length > shortest && !allow_overlong)) return false;
    bytes.remove_prefix(first.length);
  }
  return true;
}

std::string to_standard_utf8(std::string_view modified) {
  if (is_plain_ascii(modified)) return std::string(modified);
  const std::u16string text = decode_modified_utf8(modified);
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char16_t unit = text[i];
    if (is_high_surrogate(unit) && i + 1 < text.size() && is_low_surrogate(text[i + 1])) {
      append_encoded(bytes, 0x10000 + ((unit & 0x3FF) << 10 | (text[++i] & 0x3FF)), 4);
    } else if (is_high_surrogate(unit) || is_low_surrogate(unit)) {
      bytes += '?';
    } else {
      append_encoded(bytes, unit, unit == 0 ? 1 : modified_length_of(unit));
    }
  }
  return bytes;
}

std::string from_standard_utf8(std::string_view standard) {
  std::string bytes;
  for (std::size_t i = 0; i < standard.size(); ++i) {
    const auto low_bits = [&](std::size_t offset) { return static_cast<unsigned>(standard[i + offset] & 0x3F); };
    if ((standard[i] & 0xF8) == 0xF0 && i + 3 < standard.size()) {
      const unsigned code = ((low_bits(0) & 7) << 18 | low_bits(1) << 12 | low_bits(2) << 6 | low_bits(3)) - 0x10000;
      append_encoded(bytes, 0xD800 | (code >> 10 & 0x3FF), 3);
      append_encoded(bytes, 0xDC00 | (code & 0x3FF), 3);
      i += 3;
    } else if (standard[i] == 0) {
      append_encoded(bytes, 0, 2);
    } else {
      bytes += standard[i];
    }
  }
  return bytes;
}

}  // namespace godwit::vm

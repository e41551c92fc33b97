// The byte encodings of the .jfr format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace godwit::jfr {

class Encoder {
 public:
  /// Seven bits to a byte, low bits first. A ninth byte holds eight.
  void number(std::uint64_t value) {
    for (int count = 0; count < 8 && value >= 0x80; ++count, value >>= 7U) byte(value | 0x80U);
    byte(value);
  }

  /// Some readers take at most five bytes for an int, so a negative one is not sign-extended.
  void int32(std::uint32_t value) { number(value); }

  /// `text` is standard UTF-8.
  void string(std::string_view text) {
    byte(kUtf8Tag);
    number(text.size());
    raw(text);
  }

  void null_string() { byte(kNullTag); }

  void byte(std::uint8_t value) { bytes_.push_back(static_cast<char>(value)); }

  void big_endian(std::uint64_t value, unsigned size) {
    while (size-- != 0) byte(value >> (8 * size));
  }

  void raw(std::string_view bytes) { bytes_.append(bytes); }

  /// Puts `body`, which starts with its type's id, behind its size. The size counts its own bytes.
  void record(const Encoder& body) {
    unsigned size_bytes = 1;
    while ((body.size() + size_bytes) >> (7 * size_bytes) != 0) ++size_bytes;
    number(body.size() + size_bytes);
    raw(body.bytes());
  }

  std::string_view bytes() const { return bytes_; }
  std::size_t size() const { return bytes_.size(); }
  void clear() { bytes_.clear(); }
  std::string take() { return std::move(bytes_); }

 private:
  static constexpr std::uint8_t kNullTag = 0;
  static constexpr std::uint8_t kUtf8Tag = 3;

  std::string bytes_;
};

}  // namespace godwit::jfr

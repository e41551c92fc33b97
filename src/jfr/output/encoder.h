// The byte encodings of the .jfr format.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "jfr/events/record.h"

namespace godwit::jfr {

/// Writes into memory that is known to have room, and a word to spare.
struct ByteCursor {
  static constexpr std::size_t kLongestNumber = 9;

  char* top;

  void byte(std::uint8_t value) { *top++ = static_cast<char>(value); }

  /// Seven bits to a byte, low bits first. A ninth byte holds eight.
  [[gnu::always_inline]] void number(std::uint64_t value) {
    if (value < 0x80) return byte(value);
    if (value < 0x4000) {
      byte(value | 0x80U);
      return byte(value >> 7U);
    }
    // Spreads 56 bits over eight bytes in three steps, with no branch on the length.
    std::uint64_t spread = (value & 0x00FF'FFFF'F000'0000) << 4U | (value & 0x0FFF'FFFF);
    spread = (spread & 0x0FFF'C000'0FFF'C000) << 2U | (spread & 0x0000'3FFF'0000'3FFF);
    spread = (spread & 0x3F80'3F80'3F80'3F80) << 1U | (spread & 0x007F'007F'007F'007F);
    const unsigned more = std::min<unsigned>((std::bit_width(value) - 1) * 37 >> 8U, 8);  // 37 / 256 divides by 7.
    spread |= 0x8080'8080'8080'8080 >> (64 - 8 * more);
    std::memcpy(top, &spread, sizeof spread);
    top[sizeof spread] = static_cast<char>(value >> 56U);
    top += more + 1;
  }

  void big_endian(std::uint64_t value, unsigned size) {
    while (size-- != 0) byte(value >> (8 * size));
  }

  void raw(std::string_view bytes) {
    if (!bytes.empty()) std::memcpy(top, bytes.data(), bytes.size());
    top += bytes.size();
  }

  /// Takes at most one and a half times the text's size, and two numbers.
  [[gnu::always_inline]] void string(const Text& text) {
    byte(static_cast<std::uint8_t>(text.form));
    if (text.form == Text::Form::kUtf16) {
      const std::u16string_view units(reinterpret_cast<const char16_t*>(text.bytes.data()), text.bytes.size() / 2);
      number(units.size());
      for (const char16_t unit : units) number(unit);
    } else if (text.form != Text::Form::kNull) {
      number(text.bytes.size());
      raw(text.bytes);
    }
  }

  /// Leaves one byte for a record's size, which is enough for most.
  char* begin_record() { return top++; }

  /// The size counts its own bytes.
  [[gnu::always_inline]] void end_record(char* start) {
    const std::size_t size = top - start;
    if (size < 0x80) {
      *start = static_cast<char>(size);
      return;
    }
    unsigned extra = 1;
    while ((size + extra) >> (7 * (extra + 1)) != 0) ++extra;
    std::memmove(start + 1 + extra, start + 1, size - 1);
    for (unsigned index = 0; index <= extra; ++index) {
      start[index] = static_cast<char>(((size + extra) >> (7 * index) & 0x7FU) | (index < extra ? 0x80U : 0));
    }
    top += extra;
  }
};

/// Writes numbers that mostly differ only in their first two bytes from the one before, as the times of events do.
class NearNumbers {
 public:
  [[gnu::always_inline]] void put(std::uint64_t value, ByteCursor& out) {
    if (value >> kLowBits != high_) [[unlikely]] {
      char* start = out.top;
      out.number(value);
      size_ = out.top - start;
      std::memcpy(&bytes_, start, sizeof bytes_);
      bytes_ = (bytes_ & ~std::uint64_t{0xFFFF}) | 0x8080U;
      high_ = size_ > 2 && size_ <= sizeof bytes_ ? value >> kLowBits : kNone;
      return;
    }
    const std::uint64_t bytes = bytes_ | (value & 0x7FU) | (value & 0x3F80U) << 1U;
    std::memcpy(out.top, &bytes, sizeof bytes);
    out.top += size_;
  }

 private:
  static constexpr unsigned kLowBits = 14;
  static constexpr std::uint64_t kNone = ~std::uint64_t{0};

  std::uint64_t high_ = kNone;
  std::uint64_t bytes_ = 0;
  std::size_t size_ = 0;
};

/// A ByteCursor's encodings, into memory that grows.
class Encoder {
 public:
  /// Lets `write` add up to `most` bytes.
  void write(std::size_t most, const auto& write) {
    constexpr std::size_t kSpare = 4 * ByteCursor::kLongestNumber;
    if (capacity_ - size_ < most + kSpare) grow(size_ + most + kSpare);
    ByteCursor out{bytes_.get() + size_};
    write(out);
    size_ = out.top - bytes_.get();
  }

  void byte(std::uint8_t value) {
    write(0, [&](ByteCursor& out) { out.byte(value); });
  }
  void number(std::uint64_t value) {
    write(0, [&](ByteCursor& out) { out.number(value); });
  }
  /// Some readers take at most five bytes for an int, so a negative one is not sign-extended.
  void int32(std::uint32_t value) { number(value); }
  void big_endian(std::uint64_t value, unsigned size) {
    write(0, [&](ByteCursor& out) { out.big_endian(value, size); });
  }
  void raw(std::string_view bytes) {
    write(bytes.size(), [&](ByteCursor& out) { out.raw(bytes); });
  }
  /// `text` is standard UTF-8.
  void string(std::string_view text) {
    write(text.size(), [&](ByteCursor& out) { out.string({Text::Form::kUtf8, text}); });
  }
  void null_string() { byte(static_cast<std::uint8_t>(Text::Form::kNull)); }

  /// Puts `body`, which starts with its type's id, behind its size.
  void record(const Encoder& body) {
    write(body.size(), [&](ByteCursor& out) {
      char* start = out.begin_record();
      out.raw(body.bytes());
      out.end_record(start);
    });
  }

  std::string_view bytes() const { return {bytes_.get(), size_}; }
  std::size_t size() const { return size_; }
  /// Keeps the memory, unless there is more of it than that.
  void clear(std::size_t most_kept = 256 * kKiB) {
    size_ = 0;
    if (capacity_ > most_kept) *this = {};
  }

 private:
  void grow(std::size_t needed) {
    capacity_ = std::max(needed, 2 * capacity_);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(bytes_.get(), size_, larger.get());
    bytes_ = std::move(larger);
  }

  std::unique_ptr<char[]> bytes_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace godwit::jfr

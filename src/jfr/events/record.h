// An event as it waits in a thread's buffer: whole words, unencoded, so that committing it is a few stores.
//
//   number, class, method   one word
//   text                    its form and length, then its bytes
//   words, stack            their count, then each
//   thread                  whether there is one; then its ids, its two flags, its name and its group's
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/bits.h"
#include "base/clock.h"

namespace godwit::jfr {

/// Names are modified UTF-8.
struct ThreadInfo {
  std::int64_t java_id;  // 0 for a thread of the VM's own.
  std::int64_t os_id;
  bool is_virtual;
  std::string_view name;
  std::string_view group_name;  // Then its ancestors', each after a zero byte.
  /// The rest could not be had where the event was committed, and will follow: see ThreadBuffer::describe.
  bool is_partial = false;
};

/// A string in whichever form it was found. The numbers are the file's tags.
struct Text {
  enum class Form : std::uint8_t { kNull = 0, kUtf8 = 3, kUtf16 = 4, kLatin1 = 5 };

  Form form = Form::kNull;
  std::string_view bytes{};
};

inline constexpr unsigned kTextFormShift = 32;

constexpr std::size_t words_for_bytes(std::size_t size) { return align_up(size, kWordSize) / kWordSize; }

/// Writes as much as fits, and counts all. So most records take one pass, and the others know how much room they need.
class RecordWriter {
 public:
  explicit RecordWriter(std::span<Word> room) : room_(room) {}

  std::size_t words() const { return words_; }
  bool fits() const { return words_ <= room_.size(); }

  void put(std::integral auto number) { word(static_cast<Word>(number)); }

  template <typename Metadata>
    requires std::is_class_v<Metadata>
  void put(const Metadata* raw_key) {
    put(address_of(raw_key));
  }

  void put(float number) { put(std::bit_cast<std::uint32_t>(number)); }

  void put(const Text& text) {
    put(static_cast<Word>(text.form) << kTextFormShift | text.bytes.size());
    bytes(text.bytes.data(), text.bytes.size());
  }

  void put(std::string_view utf8) { put(Text{Text::Form::kUtf8, utf8}); }

  void put(std::span<const Word> words) {
    put(words.size());
    bytes(words.data(), words.size_bytes());
  }

  void put(const std::optional<ThreadInfo>& thread) {
    put(thread.has_value());
    if (!thread) return;
    put(thread->java_id);
    put(thread->os_id);
    put(thread->is_virtual);
    put(thread->name);
    put(thread->group_name);
    put(thread->is_partial);
  }

 private:
  void word(Word value) {
    if (words_ < room_.size()) room_[words_] = value;
    ++words_;
  }

  void bytes(const void* data, std::size_t size) {
    const std::size_t start = std::exchange(words_, words_ + words_for_bytes(size));
    if (size != 0 && words_ <= room_.size()) std::memcpy(&room_[start], data, size);
  }

  std::span<Word> room_;
  std::size_t words_ = 0;
};

/// The first word of a record.
struct RecordHeader {
  static constexpr Word kMaxWords = (1U << 24U) - 1;
  static constexpr Nanos kCostUnit = 16;
  static constexpr Nanos kMaxCost = kCostUnit * 0xFFFF;

  // A tag is a type's id, or one of these two, which no event has. A thread follows either.
  static constexpr Word kOwnerTag = 0;
  static constexpr Word kDescriptionTag = 1;

  Word tag : 24;
  Word words : 24;  // With the header.
  Word cost : 16;   // What the commit took, in kCostUnit.

  static constexpr Word units_of(Nanos cost) { return (std::min(cost, kMaxCost) + kCostUnit / 2) / kCostUnit; }
};

/// What it returns points into the record.
class RecordReader {
 public:
  explicit RecordReader(const Word* start) : next_(start) {}

  const Word* position() const { return next_; }

  Word word() { return *next_++; }

  Text any_text() {
    const Word header = word();
    const std::size_t size = static_cast<std::uint32_t>(header);
    return {static_cast<Text::Form>(header >> kTextFormShift),
            {reinterpret_cast<const char*>(std::exchange(next_, next_ + words_for_bytes(size))), size}};
  }

  std::string_view text() { return any_text().bytes; }

  std::span<const Word> words() {
    const std::size_t count = word();
    return {std::exchange(next_, next_ + count), count};
  }

  std::optional<ThreadInfo> thread() {
    if (word() == 0) return std::nullopt;
    return ThreadInfo{
        static_cast<std::int64_t>(word()), static_cast<std::int64_t>(word()), word() != 0, text(), text(), word() != 0};
  }

 private:
  const Word* next_;
};

}  // namespace godwit::jfr

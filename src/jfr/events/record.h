// An event as it waits in a thread's buffer: whole words, unencoded, so that committing it is a few stores.
//
//   number, class, method   one word
//   text                    its length, then its bytes
//   words, stack            their count, then each
//   thread                  whether there is one; then its ids, whether it is virtual, its name and its group's
#pragma once

#include <concepts>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "base/bits.h"

namespace godwit::jfr {

/// Names are modified UTF-8.
struct ThreadInfo {
  std::int64_t java_id;  // 0 for a thread of the VM's own.
  std::int64_t os_id;
  bool is_virtual;
  std::string_view name;
  std::string_view group_name;
};

constexpr std::size_t words_for_bytes(std::size_t size) { return align_up(size, kWordSize) / kWordSize; }

/// Lays values out for a sink, so that measuring a record and writing it cannot disagree.
template <typename Sink>
class RecordLayout {
 public:
  void put(std::integral auto number) { sink().word(static_cast<Word>(number)); }

  template <typename Metadata>
  requires std::is_class_v<Metadata>
  void put(const Metadata* raw_key) { put(address_of(raw_key)); }

  void put(std::string_view text) {
    put(text.size());
    sink().bytes(text.data(), text.size());
  }

  void put(std::span<const Word> words) {
    put(words.size());
    sink().bytes(words.data(), words.size_bytes());
  }

  void put(const std::optional<ThreadInfo>& thread) {
    put(thread.has_value());
    if (!thread) return;
    put(thread->java_id);
    put(thread->os_id);
    put(thread->is_virtual);
    put(thread->name);
    put(thread->group_name);
  }

 private:
  Sink& sink() { return static_cast<Sink&>(*this); }
};

struct RecordSizer : RecordLayout<RecordSizer> {
  std::size_t words = 0;

  void word(Word /*value*/) { ++words; }
  void bytes(const void* /*data*/, std::size_t size) { words += words_for_bytes(size); }
};

struct RecordWriter : RecordLayout<RecordWriter> {
  Word* top;

  explicit RecordWriter(Word* start) : top(start) {}

  void word(Word value) { *top++ = value; }
  void bytes(const void* data, std::size_t size) {
    if (size != 0) std::memcpy(top, data, size);
    top += words_for_bytes(size);
  }
};

/// What it returns points into the record.
class RecordReader {
 public:
  explicit RecordReader(const Word* start) : next_(start) {}

  const Word* position() const { return next_; }

  Word word() { return *next_++; }

  std::string_view text() {
    const std::size_t size = word();
    return {reinterpret_cast<const char*>(std::exchange(next_, next_ + words_for_bytes(size))), size};
  }

  std::span<const Word> words() {
    const std::size_t count = word();
    return {std::exchange(next_, next_ + count), count};
  }

  std::optional<ThreadInfo> thread() {
    if (word() == 0) return std::nullopt;
    return ThreadInfo{static_cast<std::int64_t>(word()), static_cast<std::int64_t>(word()), word() != 0, text(),
                      text()};
  }

 private:
  const Word* next_;
};

}  // namespace godwit::jfr

// A bump allocator on mimalloc. It starts small, hands out zeroed memory, runs no destructors and is freed whole.
// One thread uses an arena at a time.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/bits.h"

namespace godwit {

class Arena : Pinned {
 public:
  Arena() = default;
  /// Starts with zeroed memory that is not its own.
  Arena(Address begin, Address end) : top_(begin), end_(end) {}
  ~Arena();

  /// Aligned to a word.
  void* allocate(std::size_t size) {
    size = align_up(size, kWordSize);
    if (size > end_ - top_) grow(size);
    return pointer_to<void>(std::exchange(top_, top_ + size));
  }

  template <typename T, typename... Args>
  T* make(Args&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kWordSize);
    return new (allocate(sizeof(T))) T{std::forward<Args>(arguments)...};
  }

  template <typename T>
  std::span<T> make_array(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kWordSize);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    auto* first = static_cast<T*>(allocate(count * sizeof(T)));
    std::uninitialized_default_construct_n(first, count);
    return {first, count};
  }

  template <typename Range>
  auto copy(const Range& source) {
    const auto target = make_array<std::remove_cvref_t<decltype(*source.begin())>>(source.size());
    std::copy(source.begin(), source.end(), target.begin());
    return target;
  }

  /// The copy is followed by a NUL.
  std::string_view copy_text(std::string_view text) {
    auto* target = static_cast<char*>(allocate(text.size() + 1));
    text.copy(target, text.size());
    return {target, text.size()};
  }

  /// Bytes taken from the allocator.
  std::size_t reserved() const { return reserved_; }
  static std::size_t reserved_by_all();

 private:
  struct Chunk {
    Chunk* previous;
  };

  void grow(std::size_t needed);

  Address top_ = 0;
  Address end_ = 0;
  Chunk* newest_ = nullptr;
  std::size_t reserved_ = 0;
};

}  // namespace godwit

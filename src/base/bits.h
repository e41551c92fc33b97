// Sizes, alignment and raw addresses.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace godwit {

/// The contents of one machine register or frame slot.
using Word = std::uint64_t;
using Address = std::uintptr_t;

inline constexpr std::size_t kWordSize = sizeof(Word);
inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

/// `alignment` is a power of two.
constexpr std::size_t align_down(std::size_t value, std::size_t alignment) { return value & ~(alignment - 1); }
constexpr std::size_t align_up(std::size_t value, std::size_t alignment) {
  return align_down(value + alignment - 1, alignment);
}

template <std::integral Narrow>
constexpr bool fits(std::integral auto value) {
  return std::in_range<Narrow>(value);
}

template <typename T>
Address address_of(T* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <typename T>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): the one place that does this.
}

/// A base for objects whose address is their identity, and for scope guards.
class Pinned {
 public:
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;

 protected:
  constexpr Pinned() = default;
  ~Pinned() = default;
};

}  // namespace godwit

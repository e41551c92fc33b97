// Flat hash containers. Insertion moves entries, so no pointer into one is kept.
#pragma once

#include <tsl/robin_map.h>

namespace godwit {

template <typename Key, typename Value, typename Hash = std::hash<Key>>
using HashMap = tsl::robin_map<Key, Value, Hash>;

/// The table masks the hash, and the low bits of an address or of a double are often all zero.
struct WordHash {
  std::size_t operator()(std::size_t word) const { return ((word ^ word >> 32U) * 0x9E3779B97F4A7C15U) >> 32U; }
};

struct PointerHash {
  std::size_t operator()(const void* pointer) const { return WordHash{}(reinterpret_cast<std::size_t>(pointer)); }
};

}  // namespace godwit

// Flat hash containers. Insertion moves entries, so no pointer into one is kept.
#pragma once

#include <tsl/robin_map.h>

namespace godwit {

template <typename Key, typename Value, typename Hash = std::hash<Key>>
using HashMap = tsl::robin_map<Key, Value, Hash>;

/// The table masks the hash, and the low bits of an address are all zero.
struct PointerHash {
  std::size_t operator()(const void* pointer) const {
    return (reinterpret_cast<std::size_t>(pointer) * 0x9E3779B97F4A7C15U) >> 32U;
  }
};

}  // namespace godwit

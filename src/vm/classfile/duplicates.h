// Finds a repeated entry in a table, in time that a hostile file cannot make quadratic.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace godwit::vm {

/// Returns a key that two of the entries have.
template <typename Entries, typename KeyOf>
auto find_duplicate(const Entries& entries, KeyOf key_of) {
  using Key = decltype(key_of(*entries.begin()));
  if (entries.size() < 2) return std::optional<Key>();
  std::vector<Key> keys(entries.size());
  std::transform(entries.begin(), entries.end(), keys.begin(), key_of);
  std::sort(keys.begin(), keys.end());
  const auto found = std::adjacent_find(keys.begin(), keys.end());
  return found == keys.end() ? std::optional<Key>() : std::optional<Key>(*found);
}

}  // namespace godwit::vm

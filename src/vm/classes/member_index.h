// Finds a class's methods or fields by name in constant time: an open-addressed table of positions, at most half full.
#pragma once

#include <bit>
#include <functional>
#include <span>
#include <string_view>

#include "base/arena.h"

namespace godwit::vm {

/// Hashed once, for a search through many classes.
struct MemberKey {
  std::string_view name;
  std::string_view descriptor;  // Empty to match any field.
  std::size_t hash;

  static MemberKey of_field(std::string_view name, std::string_view descriptor) {
    return {name, descriptor, std::hash<std::string_view>{}(name)};
  }
  static MemberKey of_method(std::string_view name, std::string_view descriptor) {
    return {name, descriptor, std::hash<std::string_view>{}(name) * 31 + std::hash<std::string_view>{}(descriptor)};
  }
};

template <typename Member>
class MemberIndex {
 public:
  MemberIndex() = default;

  /// `key_of` takes a member's position.
  template <typename KeyOf>
  MemberIndex(std::span<Member> members, Arena& arena, KeyOf key_of)
      : members_(members.data()), buckets_(arena.make_array<std::uint16_t>(std::bit_ceil(2 * members.size()))) {
    for (std::size_t position = 0; position < members.size(); ++position) {
      std::size_t probe = key_of(position).hash;
      while (bucket(probe) != 0) ++probe;
      bucket(probe) = position + 1;
    }
  }

  Member* find(const MemberKey& key) const {
    if (buckets_.empty()) return nullptr;
    for (std::size_t probe = key.hash; bucket(probe) != 0; ++probe) {
      Member& member = members_[bucket(probe) - 1];
      if (member.info->name == key.name && (key.descriptor.empty() || member.info->descriptor == key.descriptor)) {
        return &member;
      }
    }
    return nullptr;
  }

 private:
  std::uint16_t& bucket(std::size_t probe) const { return buckets_[probe & (buckets_.size() - 1)]; }

  Member* members_ = nullptr;
  std::span<std::uint16_t> buckets_;  // A position plus one, or zero.
};

}  // namespace godwit::vm

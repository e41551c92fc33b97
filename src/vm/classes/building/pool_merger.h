// Extends a class's constant pool by the constants of another version of the class, each once.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "base/arena.h"
#include "vm/classfile/class_file.h"

namespace godwit::vm {

class PoolMerger {
 public:
  /// Throws RedefinitionError if the pool would be too large, or a constant depends on itself.
  PoolMerger(const ClassFile& present, const ClassFile& revised);

  /// For each index of the revised pool.
  const std::vector<PoolIndex>& map() const { return map_; }

  /// Whether the two do the same, given the merged pool. Either may have come from a revision.
  bool are_equivalent(const Code& present, const Code& revised) const;

  void copy_into(ClassFile& file, Arena& arena) const;

 private:
  /// A constant by its value, in terms of the first of equal constants.
  using Key = std::tuple<Tag, std::uint16_t, std::uint16_t, std::uint64_t, std::string_view>;

  struct Source {
    const ClassFile& file;
    std::vector<PoolIndex>& map;
    bool is_present;
  };

  PoolIndex merge(const Source& source, PoolIndex index);
  std::uint16_t merge_bootstrap(const Source& source, std::uint16_t index);

  std::vector<Constant> entries_;
  std::vector<std::vector<PoolIndex>> bootstraps_;  // The method handle, then the arguments.
  std::map<Key, PoolIndex> by_value_;
  std::map<std::vector<PoolIndex>, std::uint16_t> bootstrap_by_value_;
  std::vector<PoolIndex> present_map_;
  std::vector<PoolIndex> map_;
  int depth_ = 0;
};

}  // namespace godwit::vm

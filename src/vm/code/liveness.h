// Which slots hold a value that will be read again, and of what kind.
//
// A backward pass finds both: in verified code, a slot that some path goes on to read as a reference holds one on every
// path to here. So this is also the collector's map of an interpreted frame.
#pragma once

#include <vector>

#include "vm/code/register_code.h"

namespace godwit::vm {

enum class ValueKind : std::uint8_t { kInteger, kFloating, kReference };

constexpr ValueKind kind_of(Type type) {
  if (type == Type::kRef) return ValueKind::kReference;
  return is_floating(type) ? ValueKind::kFloating : ValueKind::kInteger;
}

enum class Moment : std::uint8_t {
  kBefore,  // The operation has yet to read its inputs.
  kDuring,  // It has read them, and will either write its result or throw.
};

class Liveness {
 public:
  explicit Liveness(const RegisterCode& code);

  /// In the order of the slots.
  void for_each_live(OpIndex index, Moment moment, FunctionRef<void(Slot, ValueKind)> visit) const;

 private:
  /// 64 slots, with a bit set for each kind.
  using Group = std::array<Word, 3>;

  Group& before(OpIndex index, std::size_t group) { return before_[index * group_count_ + group]; }
  Group during(OpIndex index, std::size_t group) const;
  void add_kept_slots();
  bool update(OpIndex index, std::vector<Group>& scratch);

  const RegisterCode& code_;
  std::size_t group_count_;
  /// From each operation that throws to each of its handlers, sorted: a method may have thousands of both.
  std::vector<std::pair<OpIndex, OpIndex>> catches_;
  std::vector<Group> before_;
};

}  // namespace godwit::vm

// The policy that decides, from a region's marks, whether it is freed, emptied or left in place, and how it ages.
// Any answer is correct, provided that a large region does not move, no region gets younger, and none stays in eden.
#pragma once

#include <span>

#include "gc/cycle/plan.h"
#include "gc/memory/region.h"

namespace godwit::gc {

enum class Fate : std::uint8_t { kFree, kStay, kMove };

struct Verdict {
  Fate fate;
  Age age;
};

class Selector {
 public:
  /// `moves_everything` is for stress runs.
  explicit Selector(bool moves_everything) : moves_everything_(moves_everything) {}

  /// Called once a cycle, before `judge`.
  void survey(std::span<Region* const> condemned, const Plan& plan);
  Verdict judge(const Region& region, const Plan& plan);

 private:
  const bool moves_everything_;
  std::size_t survivor_bytes_ = 0;  // Live when the previous cycle made them survivors.
  bool survivors_last_ = false;
};

}  // namespace godwit::gc

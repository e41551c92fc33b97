// The policy that decides, from a region's marks, whether it is freed, emptied or left in place, and how it ages.
// Any answer is correct, provided that a large region does not move, no region gets younger, and none stays in eden.
#pragma once

#include <memory>
#include <span>

#include "gc/cycle/plan.h"
#include "gc/memory/region.h"

namespace godwit::gc {

enum class Fate : std::uint8_t { kFree, kStay, kMove };

struct Verdict {
  Fate fate;
  Age age;
};

/// Only the collector's thread calls it.
class Selector {
 public:
  virtual ~Selector() = default;

  /// Called once a cycle, after marking, with the regions that `judge` will be asked about.
  virtual void survey(std::span<Region* const> condemned, const Plan& plan) = 0;
  virtual Verdict judge(const Region& region, const Plan& plan) = 0;
};

/// All that selector.cpp defines, so another file can take its place. `moves_everything` is for stress runs.
std::unique_ptr<Selector> make_selector(bool moves_everything);

}  // namespace godwit::gc

// Another policy for picking the regions to relocate: the emptiest first, until a budget of copying is spent.
#include "gc/cycle/selector.h"

#include <algorithm>
#include <vector>

namespace godwit::gc {
namespace {

constexpr std::size_t kBytesPerCycle = 1 * kMiB;

class Thrifty final : public Selector {
 public:
  void survey(std::span<Region* const> condemned, const Plan& plan) override {
    std::vector<std::size_t> live;
    for (const Region* region : condemned) {
      if (!region->is_large) live.push_back(region->live_bytes());
    }
    std::ranges::sort(live);

    // When the heap is full, only moving makes room.
    limit_ = kRegionSize * 31 / 32;
    if (plan.effort >= Effort::kCompacting) return;
    std::size_t copied = 0;
    const auto too_dear = std::ranges::find_if(live, [&](std::size_t bytes) {
      copied += bytes;
      return copied > kBytesPerCycle;
    });
    if (too_dear != live.end()) limit_ = *too_dear;
  }

  Verdict judge(const Region& region, const Plan& /*plan*/) override {
    if (region.live_bytes() == 0) return {Fate::kFree, Age::kFree};
    const bool moves = !region.is_large && region.live_bytes() < limit_;
    return {moves ? Fate::kMove : Fate::kStay, region.age == Age::kEden ? Age::kSurvivor : Age::kOld};
  }

 private:
  std::size_t limit_ = 0;  // A region moves if less than this is live in it.
};

}  // namespace

std::unique_ptr<Selector> make_selector(bool /*moves_everything*/) { return std::make_unique<Thrifty>(); }

}  // namespace godwit::gc

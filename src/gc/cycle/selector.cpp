#include "gc/cycle/selector.h"

namespace godwit::gc {
namespace {

/// A region with more than this alive is not worth copying.
constexpr std::size_t kDense = kRegionSize * 3 / 4;
constexpr std::size_t kDenseWhenCompacting = kRegionSize * 31 / 32;

/// Fewer survivors than this cost little to mark twice, and say little about the program.
constexpr std::size_t kManySurvivors = 8 * kMiB;

class SparseRegions final : public Selector {
 public:
  explicit SparseRegions(bool moves_everything) : moves_everything_(moves_everything) {}

  void survey(std::span<Region* const> condemned, const Plan& plan) override;
  Verdict judge(const Region& region, const Plan& plan) override;

 private:
  const bool moves_everything_;
  std::size_t survivor_bytes_ = 0;  // Live when the previous cycle made them survivors.
  bool survivors_last_ = false;
};

void SparseRegions::survey(std::span<Region* const> condemned, const Plan& plan) {
  std::size_t survived_again = 0;
  for (const Region* region : condemned) {
    if (region->age == Age::kSurvivor) survived_again += region->live_bytes();
  }
  if (survivor_bytes_ >= kManySurvivors) {
    survivors_last_ = survived_again > survivor_bytes_ / 8 * 7;
  } else if (plan.scope == Scope::kMajor) {
    survivors_last_ = false;  // Early promotion leaves no survivors to measure, so look again.
  }
  survivor_bytes_ = 0;
}

Verdict SparseRegions::judge(const Region& region, const Plan& plan) {
  const std::size_t live = region.live_bytes();
  if (live == 0) return {Fate::kFree, Age::kFree};

  const bool compacts = plan.effort >= Effort::kCompacting;
  const bool is_dense = live > (compacts ? kDenseWhenCompacting : kDense);
  const bool stays = region.is_large || (is_dense && !moves_everything_);

  // Objects turn old at their second cycle. While a program builds something lasting, its full regions do so at once.
  const bool promotes = region.age != Age::kEden || compacts || (survivors_last_ && is_dense && !region.is_large);
  if (!promotes) survivor_bytes_ += live;
  return {stays ? Fate::kStay : Fate::kMove, promotes ? Age::kOld : Age::kSurvivor};
}

}  // namespace

std::unique_ptr<Selector> make_selector(bool moves_everything) {
  return std::make_unique<SparseRegions>(moves_everything);
}

}  // namespace godwit::gc

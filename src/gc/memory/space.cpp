#include "gc/memory/space.h"

#include <algorithm>
#include <cstring>

#include "gc/memory/bitmap.h"

namespace godwit::gc {
namespace {

constexpr std::size_t kSmallestHeap = 2 * kMiB;
constexpr std::size_t kLargestHeap = 16 * kKiB * kGiB;
constexpr std::size_t kReserve = 2 * kRegionSize;  // One for each age that objects move to.
constexpr std::size_t kAddressSpaceFactor = 4;
constexpr std::size_t kUncommitBatch = 32;  // Regions. A longer call would hold up the mappings of other threads.
constexpr int kPoison = 0xBD;               // Neither a shape's address nor a heap address.

void set_age(Region& first, Age age) {
  for (Region& region : std::span(&first, first.run_length)) region.age.store(age, std::memory_order_relaxed);
}

}  // namespace

Space::Space(const HeapOptions& options)
    : max_size_(align_up(std::clamp(options.max_size, kSmallestHeap, kLargestHeap), kRegionSize)),
      capacity_(max_size_ - (options.collects ? kReserve : 0)),
      min_committed_(regions_for(std::min(options.initial_size, max_size_))),
      poisons_(options.stress || options.verify),
      regions_(align_up(regions_for(max_size_) * kAddressSpaceFactor, kBitsPerWord)),
      pool_(regions_) {}

bool Space::has_room_for(std::size_t length) const { return (pool_.used() + length) * kRegionSize <= capacity_; }

void Space::enlist(Region& region, Age age) {
  set_age(region, age);
  (age == Age::kOld ? generations_.old : generations_.young).push_back(&region);
  if (age == Age::kOld) old_bytes_ += region.size();
  if (age == Age::kEden) eden_bytes_ += region.size();
}

Piece Space::carve(Piece& open, Age age, std::size_t least, std::size_t wanted, bool may_grow) {
  if (open.size() < least) {
    Region* region = may_grow ? pool_.take(1) : nullptr;
    if (region == nullptr) return {};
    region->is_large = false;
    region->born = cycles_;
    enlist(*region, age);
    open = {regions_.begin_of(*region), regions_.begin_of(*region) + kRegionSize, region->is_dirty};
  }
  const Address end = open.begin + std::min(std::max(least, wanted), open.size());
  return {std::exchange(open.begin, end), end, open.is_dirty};
}

Piece Space::carve_eden(std::size_t least, std::size_t wanted, bool may_grow) {
  const Locked locked(lock_);
  return carve(open_piece(Age::kEden), Age::kEden, least, wanted, may_grow && has_room_for(1));
}

Piece Space::carve_on_credit(std::size_t size) {
  if (const Piece piece = carve_eden(size, size, true); piece.size() != 0) return piece;
  const Locked locked(lock_);
  const Piece piece = carve(overdraft_, Age::kEden, size, size, true);
  GW_CHECK(piece.size() == size);
  return piece;
}

Piece Space::carve_for_relocation(Age age, std::size_t least, std::size_t wanted, bool may_use_reserve) {
  const Locked locked(lock_);
  if (!may_use_reserve) return has_room_for(0) ? carve(open_piece(age), age, least, wanted, has_room_for(1)) : Piece{};
  const Piece piece = carve(open_piece(age), age, least, wanted, true);
  GW_CHECK(piece.size() >= least);
  return piece;
}

Region* Space::take_large(std::size_t size) {
  const Locked locked(lock_);
  return has_room_for(regions_for(size)) ? pool_.take(regions_for(size)) : nullptr;
}

void Space::adopt_large(Region& region) {
  const Locked locked(lock_);
  region.is_large = true;
  region.born = cycles_;
  enlist(region, Age::kEden);
}

Generations Space::condemn(Scope scope) {
  const Locked locked(lock_);
  ++cycles_;
  scope_ = scope;
  Generations condemned;
  condemned.young.swap(generations_.young);
  open_piece(Age::kEden) = open_piece(Age::kSurvivor) = overdraft_ = {};
  eden_bytes_ = 0;
  if (scope == Scope::kMajor) {
    condemned.old.swap(generations_.old);
    open_piece(Age::kOld) = {};
    old_bytes_ = 0;
  }
  return condemned;
}

void Space::keep(Region& region, Age age) {
  const Locked locked(lock_);
  enlist(region, age);
}

void Space::free(Region& region) {
  if (poisons_) std::memset(pointer_to<void>(regions_.begin_of(region)), kPoison, region.size());
  set_age(region, Age::kFree);
  const Locked locked(lock_);
  pool_.give_back(region);
}

bool Space::uncommit_idle() {
  const std::size_t count = [&] {
    const Locked locked(lock_);
    return std::min(pool_.idle(), committed_above(min_committed_));
  }();
  uncommit(count);
  const Locked locked(lock_);
  pool_.start_idle_period();
  return count != 0;
}

void Space::make_up_for(const Region& run) {
  const std::size_t excess = [&] {
    const Locked locked(lock_);
    return committed_above(regions_for(max_size_));
  }();
  uncommit(std::min<std::size_t>(excess, run.run_length));
}

std::size_t Space::committed_above(std::size_t count) const {
  return pool_.committed() - std::min(pool_.committed(), count);
}

void Space::uncommit(std::size_t count) {
  while (count > 0) {
    const auto [first, length] = [&] {
      const Locked locked(lock_);
      return pool_.withdraw(std::min(count, kUncommitBatch));
    }();
    if (length == 0) return;
    GW_CHECK(madvise(pointer_to<void>(regions_.begin_of(first)), length * kRegionSize, MADV_DONTNEED) == 0);
    count -= length;
    const Locked locked(lock_);
    pool_.restore({first, length});
  }
}

HeapUsage Space::usage() const {
  const Locked locked(lock_);
  std::size_t used = pool_.used() * kRegionSize;
  for (const Piece& open : open_) used -= open.size();
  const std::size_t committed = std::max(pool_.committed(), min_committed_) * kRegionSize;
  return {std::min(used, max_size_), std::min(committed, max_size_)};
}

std::size_t Space::regions_touched() const {
  const Locked locked(lock_);
  return pool_.touched();
}

std::size_t Space::old_bytes() const {
  const Locked locked(lock_);
  return old_bytes_;
}

}  // namespace godwit::gc

// The regions in use: their generations, the pieces carved from them, and the limit on their number.
//
// Allocation stops a few regions short of the heap's size. The rest is the reserve from which relocation starts when
// the heap is full; one thread at a time draws on it, and each region that it empties pays for the next.
#pragma once

#include <utility>
#include <vector>

#include "base/mutex.h"
#include "gc/events.h"
#include "gc/heap.h"
#include "gc/memory/region_pool.h"

namespace godwit::gc {

struct Piece {
  Address begin = 0;
  Address end = 0;
  bool is_dirty = false;

  std::size_t size() const { return end - begin; }
};

struct Generations {
  std::vector<Region*> young;
  std::vector<Region*> old;
};

class Space : Pinned {
 public:
  explicit Space(const HeapOptions& options);

  const RegionTable& regions() const { return regions_; }
  std::size_t max_size() const { return max_size_; }
  /// What allocation may fill.
  std::size_t capacity() const { return capacity_; }

  /// Between `least` and `wanted` bytes for new objects, or an empty piece. Opens no region unless `may_grow`.
  Piece carve_eden(std::size_t least, std::size_t wanted, bool may_grow);
  /// The same where failure is no option. Past the limit it uses regions that no other allocation draws on.
  Piece carve_on_credit(std::size_t size);
  /// The same for objects that are moving. Does not fail if it may use the reserve.
  Piece carve_for_relocation(Age age, std::size_t least, std::size_t wanted, bool may_use_reserve);

  /// A run for one large object, or null. No cycle knows of it until `adopt_large`, so it can be zeroed at leisure.
  Region* take_large(std::size_t size);
  /// Comes next, and may take long. If the run is fresh memory beyond the heap's size, free regions give up theirs.
  void make_up_for(const Region& run);
  void adopt_large(Region& region);

  /// In a pause: hands over the regions that the cycle collects. It must `keep` or `free` each of them.
  Generations condemn(Scope scope);
  /// Whether the running cycle collects the region. Objects elsewhere count as live.
  bool is_condemned(const Region& region) const {
    return region.born != cycles_ && (scope_ == Scope::kMajor || !region.is_old());
  }
  void keep(Region& region, Age age);
  void free(Region& region);

  /// Gives back the memory that has not been needed since the last call. Returns whether there was any.
  bool uncommit_idle();

  HeapUsage usage() const;
  /// No region from this index on has ever been used.
  std::size_t regions_touched() const;
  std::size_t old_bytes() const;
  /// Taken for new objects since the last cycle began.
  std::size_t eden_bytes() const { return eden_bytes_.load(std::memory_order_relaxed); }

 private:
  bool has_room_for(std::size_t length) const GW_REQUIRES(lock_);
  Piece& open_piece(Age age) GW_REQUIRES(lock_) { return open_[std::to_underlying(age) - 1]; }
  Piece carve(Piece& open, Age age, std::size_t least, std::size_t wanted, bool may_grow) GW_REQUIRES(lock_);
  void enlist(Region& region, Age age) GW_REQUIRES(lock_);
  std::size_t committed_above(std::size_t count) const GW_REQUIRES(lock_);
  /// Returns the memory of up to so many free regions to the system.
  void uncommit(std::size_t count) GW_EXCLUDES(lock_);

  const std::size_t max_size_;
  const std::size_t capacity_;
  const std::size_t min_committed_;
  const bool poisons_;
  const RegionTable regions_;
  std::uint32_t cycles_ = 0;  // These two change only in a pause.
  Scope scope_ = Scope::kMinor;

  alignas(64) mutable Mutex lock_{LockRank::kRegions};  // Apart from what marking reads all the time.
  RegionPool pool_ GW_GUARDED_BY(lock_);
  Generations generations_ GW_GUARDED_BY(lock_);
  std::array<Piece, 3> open_ GW_GUARDED_BY(lock_);  // For each age, the rest of the region being carved.
  Piece overdraft_ GW_GUARDED_BY(lock_);
  std::size_t old_bytes_ GW_GUARDED_BY(lock_) = 0;
  std::atomic<std::size_t> eden_bytes_ = 0;
};

}  // namespace godwit::gc

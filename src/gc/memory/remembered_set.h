// The slots of old objects that may refer to young ones: a minor cycle's roots in the old generation.
//
// There are two halves, which change places when a cycle starts. The cycle empties the previous half, and puts back
// into the current one the slots that still matter. With one, it could forget a slot just as a store remembered it.
#pragma once

#include "gc/memory/bitmap.h"
#include "gc/memory/region_table.h"

namespace godwit::gc {

class RememberedSet : Pinned {
 public:
  explicit RememberedSet(const RegionTable& regions) : regions_(regions), halves_{Half(regions), Half(regions)} {}

  void add(Slot& slot) {
    const Address address = address_of(&slot);
    if (!current_->slots.set(address)) return;
    std::atomic<bool>& occupied = current_->occupied(regions_.index_of(address));
    if (!occupied.load(std::memory_order_relaxed)) occupied.store(true, std::memory_order_relaxed);
  }

  bool contains(Slot& slot) const { return current_->slots.test(address_of(&slot)); }

  /// For a region whose objects have moved out.
  void forget(const Region& region) {
    if (current_->vacate(regions_.index_of(region))) current_->slots.clear_region(regions_.begin_of(region));
  }

  /// Between cycles, when the previous half is empty.
  void uncommit() { previous_->slots.uncommit(); }

  /// In a pause.
  void flip() { std::swap(current_, previous_); }

  /// Removes one region's slots from the previous half, and visits them. Returns whether there were any.
  template <typename Visit>
  bool drain_previous(std::size_t index, Visit visit) {
    if (!previous_->vacate(index)) return false;
    const Address begin = regions_.begin_of(index);
    previous_->slots.for_each_in_region(begin, [&](Address slot) { visit(*pointer_to<Slot>(slot)); });
    previous_->slots.clear_region(begin);
    return true;
  }

 private:
  struct Half {
    explicit Half(const RegionTable& regions)
        : slots(regions.begin(), regions.size()), flags(regions.count(), Reservation::Use::kData) {}

    /// Whether a region has any slot here, so that most of the bitmap is never read.
    std::atomic<bool>& occupied(std::size_t index) const { return pointer_to<std::atomic<bool>>(flags.begin())[index]; }
    bool vacate(std::size_t index) const { return occupied(index) && occupied(index).exchange(false); }

    Bitmap slots;
    Reservation flags;
  };

  const RegionTable& regions_;
  std::array<Half, 2> halves_;
  Half* current_ = &halves_.front();
  Half* previous_ = &halves_.back();
};

}  // namespace godwit::gc

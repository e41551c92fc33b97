// Moves the live objects out of chosen regions while the program runs, and says where each went.
//
// Objects move a block at a time: all that start within the same 512 bytes go together, side by side and in order. A
// block's entry then needs only the new address and a bit for each word that moved:
//
//    before       | . A A . . B B B . C C . |        new address of C = target + 8 * (live words before C)
//    live_words   | 0 1 1 0 0 1 1 1 0 1 1 0 |
//    target ----> | A A B B B C C |
//
// The first thread that needs a block, worker or mutator, claims and copies it; any other waits for that one copy.
// Nobody writes to the originals, since barriers give out only new addresses. Entries live outside the heap, so an
// emptied region is reused at once, while stale references into it wait for a load or the next marking to heal them.
#pragma once

#include <utility>
#include <vector>

#include "gc/memory/marks.h"
#include "gc/memory/remembered_set.h"

namespace godwit::gc {

struct Forwarding {
  static constexpr Address kUnmoved = 0;
  static constexpr Address kClaimed = 1;

  struct Entry {
    std::atomic<Address> target = kUnmoved;
    Word live_words = 0;
  };

  Forwarding(Region& from, Age to) : region(from), new_age(to) {}

  Entry& entry_for(Address address) { return entries[address % kRegionSize / kBlockSize]; }

  Region& region;
  const Age new_age;
  std::atomic<bool> is_emptied = false;
  std::array<Entry, kRegionSize / kBlockSize> entries;
};

class Relocator : Pinned {
 public:
  Relocator(Space& space, const Marks& marks, RememberedSet& remembered)
      : space_(space),
        regions_(space.regions()),
        marks_(marks),
        remembered_(remembered),
        forwardings_{Forwardings(regions_), Forwardings(regions_)} {}

  /// Where the object is now that was at `object` when the last relocation of `scope` began. Moves it if need be.
  Address forward(Address object, Scope scope) {
    Forwarding* forwarding = regions_.region_of(object).forwarding(scope);
    if (forwarding == nullptr) return object;
    const Forwarding::Entry& entry = forwarding->entry_for(object);
    if (entry.target.load(std::memory_order_acquire) <= Forwarding::kClaimed) move_on_demand(*forwarding, object);
    GW_ASSERT((entry.live_words & bit_in_block(object)) != 0);
    const std::size_t words_before = std::popcount(entry.live_words & (bit_in_block(object) - 1));
    return entry.target.load(std::memory_order_relaxed) + words_before * kWordSize;
  }

  /// Between these the object's region stays where it is.
  void pin(Address object);
  void unpin(Address object);

  // The steps of a cycle, in order.

  /// Drops the forwardings that a marking of this scope has made needless.
  void forget(Scope scope);
  void schedule(Region& region, Age new_age, Scope scope);
  /// In the pause that starts relocation, after which nobody can reach an original to pin it.
  void spare_pinned(Scope scope);
  void relocate(Scope scope, unsigned workers);

  /// Gives back the memory of forgotten forwardings.
  void uncommit();

 private:
  struct Forwardings {
    explicit Forwardings(const RegionTable& regions)
        : memory(regions.count() * sizeof(Forwarding), Reservation::Use::kData) {}

    std::span<Forwarding> all() const { return {pointer_to<Forwarding>(memory.begin()), count}; }

    Reservation memory;
    std::size_t count = 0;
  };

  /// Memory that one thread has taken for its copies.
  struct Destination {
    Piece survivor;
    Piece old;
    std::size_t copied = 0;
    bool has_reserve = false;
  };

  Forwardings& forwardings(Scope scope) { return forwardings_[std::to_underlying(scope)]; }
  void move_on_demand(Forwarding& forwarding, Address object);
  void evacuate(Forwarding& forwarding, Destination& destination);
  /// These three fail, with false or 0, if the heap is full and the thread does not have the reserve.
  bool move_block(Forwarding& forwarding, Address block, Destination& destination);
  Address copy_block(Forwarding& forwarding, Address block, Destination& destination);
  Address allocate(Destination& destination, Age age, std::size_t size);
  void take_reserve(Destination& destination);
  void remember_slots(Object& copy);

  Space& space_;
  const RegionTable& regions_;
  const Marks& marks_;
  RememberedSet& remembered_;
  std::array<Forwardings, 2> forwardings_;
  std::atomic<bool> is_reserve_taken_ = false;

  Mutex pins_lock_{LockRank::kLeaf};
  std::vector<Region*> pins_ GW_GUARDED_BY(pins_lock_);  // One for each call of `pin`.
};

}  // namespace godwit::gc

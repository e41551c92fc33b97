// The heap's references as they were when marking began, while the program goes on changing them.
//
// The store barrier trips once for each slot after that pause, and leaves the slot coloured store_good. So a slot of
// any other colour still has its old value, and for the rest the barrier has saved it here. Nothing may mark or
// relocate while a Snapshot is in use.
#pragma once

#include <array>
#include <vector>

#include "base/hash_map.h"
#include "gc/heap_state.h"
#include "gc/paths/query.h"

namespace godwit::gc {

class Snapshot : Pinned {
 public:
  struct StackRoot {
    Address object;
    Word name;
  };

  Snapshot(HeapState& heap, PathQuery& query) : heap_(heap), query_(query) {}

  // For mutators.

  void save_stack(Mutator& mutator);
  /// Called before the store.
  void save_slot(Slot& slot, StoredRef old_value);

  // For the search, once every mutator has caught up.

  std::vector<StackRoot> take_stack_roots();

  Address load(Slot& slot) {
    const StoredRef seen = raw(slot).load(std::memory_order_acquire);
    return is_overwritten(seen) ? saved_value(slot) : heap_.resolve(seen);
  }

  /// The same for a slot of a RootStore, which loses its colour when it is released.
  Address load_root(Slot& slot) {
    const Address value = load(slot);
    return value != 0 ? value : saved_value(slot);
  }

 private:
  /// Many, so that mutators seldom meet, and none spends long on growing a table.
  static constexpr std::size_t kShards = 256;

  struct Shard {
    Mutex lock{LockRank::kRegions};
    HashMap<const Slot*, Address, PointerHash> values GW_GUARDED_BY(lock);
  };

  bool is_overwritten(StoredRef ref) const { return color_of(ref) == heap_.colors.masks().store_good; }
  Shard& shard_of(const Slot& slot) { return shards_[WordHash{}(address_of(&slot)) >> 24U]; }
  Address saved_value(const Slot& slot);

  HeapState& heap_;
  PathQuery& query_;
  std::array<Shard, kShards> shards_;
  Mutex stacks_lock_{LockRank::kLeaf};
  std::vector<StackRoot> stack_roots_ GW_GUARDED_BY(stacks_lock_);
};

}  // namespace godwit::gc

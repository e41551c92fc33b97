// What mutators and the collector's threads share, and the steps from which both build their barriers.
#pragma once

#include "gc/color.h"
#include "gc/cycle/mark_queue.h"
#include "gc/cycle/relocator.h"

namespace godwit::gc {

class Snapshot;

struct HeapState : Pinned {
  explicit HeapState(const HeapOptions& options) : space(options) {}

  Colors colors;
  Space space;
  Marks marks{space};
  RememberedSet remembered{space.regions()};
  Relocator relocator{space, marks, remembered};
  alignas(64) MarkQueue mark_queue;
  RootStore strong_roots;
  RootStore weak_roots;
  RootStore class_roots;
  RootStore native_roots;
  std::atomic<Snapshot*> snapshot = nullptr;  // While a search for paths runs.

  Region& region_of(Address address) const { return space.regions().region_of(address); }
  bool is_young(Address object) const { return object != 0 && !region_of(object).is_old(); }
  bool is_in_old_object(Slot& slot) const {
    return space.regions().contains(address_of(&slot)) && region_of(address_of(&slot)).is_old();
  }

  /// The present address of what `ref` refers to.
  Address resolve(StoredRef ref) {
    const Address address = address_in(ref);
    if (address == 0 || !has_any(ref, colors.masks().load_bad)) return address;
    return relocator.forward(address, colors.missed_by(ref));
  }

  /// The load barrier: replaces a stale value, so that the next load is fast.
  Address load(Slot& slot) {
    StoredRef seen = raw(slot).load(std::memory_order_acquire);
    const Address address = resolve(seen);
    // If this fails, another thread has healed or overwritten the slot, and what we read is as good as an earlier load.
    if (has_any(seen, colors.masks().load_bad)) {
      raw(slot).compare_exchange_strong(seen, colors.healed(address, is_young(address)));
    }
    return address;
  }

  /// What a cycle owes each slot that it meets: to heal it, and in an old object to settle or remember it.
  /// Returns the referent, or 0 if there is none or it is not this cycle's concern.
  Address update(Slot& slot, bool in_old_object) {
    const Masks& masks = colors.masks();
    for (StoredRef seen = raw(slot).load(std::memory_order_acquire); has_any(seen, colors.traced_bits());) {
      const Address address = resolve(seen);
      const bool young = is_young(address);
      // A value that passes the store test must be left alone, and its store has remembered the slot.
      const bool settles = in_old_object && !young && has_any(seen, kMinorBits) && has_any(seen, masks.store_bad);
      const bool changes = settles || has_any(seen, masks.load_bad);
      if (changes && !raw(slot).compare_exchange_strong(seen, colors.healed(address, young))) continue;
      if (in_old_object && young) remembered.add(slot);
      return address;
    }
    return 0;
  }

  /// Marks an object on behalf of a mutator, while marking runs.
  void keep_alive(Address object, MarkTasks& buffer) {
    if (object != 0 && !marks.is_alive(object, Strength::kWeak)) mark_queue.add(buffer, object);
  }

  void remember(Slot& slot) {
    if (is_in_old_object(slot)) remembered.add(slot);
  }

  /// Between cycles. The side tables shrink when the heap does.
  void uncommit_idle() {
    if (!space.uncommit_idle()) return;
    marks.uncommit();
    remembered.uncommit();
    relocator.uncommit();
  }
};

}  // namespace godwit::gc

// The slow paths of the barriers. color.h says what brings a thread here.
#include "gc/slot.h"

#include "gc/mutator_state.h"
#include "gc/paths/snapshot.h"

namespace godwit::gc {
namespace {

MutatorState& self() { return Mutator::current().state(); }

StoredRef store_good(Object* value) { return colored(address_of(value), Mutator::current().masks.store_good); }

Object* object_in(StoredRef ref) { return pointer_to<Object>(address_in(ref)); }

/// The store barrier. Marking finds all that was reachable when it began, so it must see what a store overwrites.
void prepare_overwrite(MutatorState& mutator, Slot& slot, StoredRef old_value) {
  HeapState& heap = mutator.heap;
  if (heap.colors.phase() == Phase::kMarking && has_any(old_value, heap.colors.traced_bits())) {
    heap.keep_alive(heap.resolve(old_value), mutator.mark_buffer);
    if (Snapshot* snapshot = heap.snapshot.load(std::memory_order_acquire)) snapshot->save_slot(slot, old_value);
  }
  heap.remember(slot);
}

}  // namespace

Object* Slot::load_slowly() { return pointer_to<Object>(self().heap.load(*this)); }

void Slot::prepare_store() { prepare_overwrite(self(), *this, value_.load(std::memory_order_acquire)); }

void Slot::prepare_atomic() {
  MutatorState& mutator = self();
  const Word good = Mutator::current().masks.store_good;
  for (StoredRef seen = value_.load(std::memory_order_acquire); color_of(seen) != good;) {
    prepare_overwrite(mutator, *this, seen);
    if (value_.compare_exchange_strong(seen, colored(mutator.heap.resolve(seen), good))) return;
  }
}

Object* Slot::exchange(Object* value) {
  prepare_atomic();
  return object_in(value_.exchange(store_good(value)));
}

Object* Slot::compare_and_exchange(Object* expected, Object* value) {
  prepare_atomic();
  StoredRef seen = store_good(expected);
  value_.compare_exchange_strong(seen, store_good(value));
  return object_in(seen);
}

Object* Slot::load_weak(Strength strength) {
  // Treating the referent as overwritten marks it, and leaves a colour with which later weak loads are fast.
  if ((bits() & Mutator::current().masks.weak_bad) != 0 && self().heap.colors.phase() == Phase::kMarking) {
    prepare_atomic();
  }
  return peek_weak(strength);
}

Object* Slot::peek_weak(Strength strength) {
  const StoredRef seen = value_.load(std::memory_order_acquire);
  if (!has_any(seen, Mutator::current().masks.weak_bad)) return object_in(seen);
  HeapState& heap = self().heap;
  const Address object = heap.load(*this);
  const bool is_dead =
      object != 0 && heap.colors.phase() == Phase::kProcessing && !heap.marks.is_alive(object, strength);
  return is_dead ? nullptr : pointer_to<Object>(object);
}

void Slot::clear_weak() { value_.store(kSettledNull, std::memory_order_release); }

Object* load_unknown_field(Object& object, std::size_t offset) {
  const ReferenceKind kind = object.shape().reference_kind;
  Slot& slot = object.at<Slot>(offset);
  if (offset != kReferentOffset || kind == ReferenceKind::kNone) return slot.load();
  return slot.load_weak(kind >= ReferenceKind::kFinal ? Strength::kPhantom : Strength::kWeak);
}

void copy_slots(Slot* from, Slot* to, std::size_t count) {
  const Masks masks = Mutator::current().masks;
  const auto copy = [&](std::size_t index) {
    const StoredRef seen = raw(from[index]).load(std::memory_order_acquire);
    Object* value = has_any(seen, masks.load_bad) ? from[index].load_slowly() : object_in(seen);
    if (has_any(raw(to[index]).load(std::memory_order_acquire), masks.store_bad)) to[index].prepare_store();
    raw(to[index]).store(colored(address_of(value), masks.store_good), std::memory_order_release);
  };
  if (to < from || to >= from + count) {
    for (std::size_t index = 0; index < count; ++index) copy(index);
  } else {
    for (std::size_t index = count; index > 0; --index) copy(index - 1);
  }
}

}  // namespace godwit::gc

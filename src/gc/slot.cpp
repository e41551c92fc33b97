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

constexpr std::size_t kSlotsPerBlock = 8;

/// Copies a block in which no barrier would trip, or else returns false. A vector's words are each moved whole.
[[gnu::no_sanitize_thread]] bool copy_good_block(const Slot* from, Slot* to, const Masks& masks) {
  struct [[gnu::packed, gnu::may_alias]] Pair {
    Word words [[gnu::vector_size(2 * kWordSize)]];
  };
  const auto* source = reinterpret_cast<const volatile Pair*>(from);
  auto* target = reinterpret_cast<volatile Pair*>(to);
  std::array<Pair, kSlotsPerBlock / 2> values;
  Pair bad{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i].words = source[i].words;
    bad.words |= (values[i].words & masks.load_bad) | (target[i].words & masks.store_bad);
  }
  if ((bad.words[0] | bad.words[1]) != 0) return false;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < values.size(); ++i) target[i].words = (values[i].words & ~kColorMask) | masks.store_good;
  return true;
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
  const bool is_forwards = to < from || to >= from + count;
  std::size_t done = 0;
  for (; done + kSlotsPerBlock <= count; done += kSlotsPerBlock) {
    const std::size_t first = is_forwards ? done : count - done - kSlotsPerBlock;
    if (copy_good_block(from + first, to + first, masks)) continue;
    for (std::size_t step = done; step < done + kSlotsPerBlock; ++step) copy(is_forwards ? step : count - 1 - step);
  }
  for (; done < count; ++done) copy(is_forwards ? done : count - 1 - done);
}

}  // namespace godwit::gc

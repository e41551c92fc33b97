// A place that holds a reference, in the heap or in a RootStore, and the barriers that are the only way to use one.
//
//    63                                   16 15            0
//    |               address                |    colour     |
//
// Frames, registers and handles hold plain addresses. Generated code has these same fast paths:
//
//    load:   value = *slot;  if (value & load_bad) value = slow path;  else value >>= 16;
//    weak:   the same with weak_bad
//    store:  if (*slot & store_bad) slow path;  *slot = address << 16 | store_good;
//    atomic: if (colour of *slot != store_good) slow path;  then exchange values coloured store_good
//
// A fresh slot holds zero, which passes the first three tests. No slow path reaches a safepoint.
// color.h explains the colours.
#pragma once

#include <atomic>

#include "base/non_reentrant.h"
#include "gc/mutator.h"
#include "gc/object.h"

namespace godwit::gc {

/// Coloured; cannot be dereferenced.
enum class StoredRef : Word {};

inline constexpr int kColorBits = 16;

/// Phantom strength also serves the weak RootStore.
enum class Strength : std::uint8_t { kWeak, kPhantom };

class Slot : Pinned {
 public:
  Object* load() {
    const Word seen = bits();
    if ((seen & Mutator::current().masks.load_bad) != 0) [[unlikely]] {
      return load_slowly();
    }
    return pointer_to<Object>(seen >> kColorBits);
  }

  void store(Object* value) {
    const Masks& masks = Mutator::current().masks;
    if ((bits() & masks.store_bad) != 0) [[unlikely]] {
      prepare_store();
    }
    value_.store(StoredRef{address_of(value) << kColorBits | masks.store_good}, std::memory_order_release);
  }

  /// Both return the previous referent. A stale colour never makes a comparison fail.
  Object* exchange(Object* value);
  Object* compare_and_exchange(Object* expected, Object* value);

  /// For a referent or a weak root. Returns null if the collector has found the object dead, and else keeps it alive.
  Object* load_weak(Strength strength);
  /// The same, without keeping it alive: the result may be compared or inspected, but not stored or returned to Java.
  Object* peek_weak(Strength strength);
  /// Stores null without keeping the old referent alive.
  void clear_weak();
  /// Needs no barrier, so any thread may ask.
  bool is_null() const { return bits() >> kColorBits == 0; }

  // The slow paths of generated code.
  Object* load_slowly();
  void prepare_store();
  /// Leaves the slot coloured store_good, null included.
  void prepare_atomic();

 private:
  friend std::atomic<StoredRef>& raw(Slot& slot);

  Word bits() const {
    GW_ASSERT(!NonReentrantScope::is_active());
    return static_cast<Word>(value_.load(std::memory_order_acquire));
  }

  std::atomic<StoredRef> value_{};
};

/// A slot without its barriers, for the collector alone.
inline std::atomic<StoredRef>& raw(Slot& slot) { return slot.value_; }

/// Visits every reference field or element, a Reference's referent included.
template <typename Visit>
void for_each_slot(Object& object, Visit visit) {
  const Shape& shape = object.shape();
  if (shape.kind == ShapeKind::kInstance) {
    for (const std::uint32_t offset : shape.reference_offsets) visit(object.at<Slot>(offset));
  } else if (shape.kind == ShapeKind::kReferenceArray) {
    for (Slot& slot : static_cast<Array&>(object).elements<Slot>()) visit(slot);
  }
}

/// Where a Reference has its referent.
inline constexpr std::size_t kReferentOffset = sizeof(Object);

/// Loads any field, a referent included, for those who name fields by their offsets.
Object* load_unknown_field(Object& object, std::size_t offset);

/// Copies references as memmove would, with both barriers. Reaches no safepoint, so callers split large ranges.
void copy_slots(Slot* from, Slot* to, std::size_t count);

}  // namespace godwit::gc

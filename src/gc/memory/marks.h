// Which objects the running cycle has found alive. Only the collector's threads write here; barriers read.
//
// An object that is reachable only through a finalizer has a second bit. It survives, but is dead to soft and weak
// references. Marks are all clear between cycles.
#pragma once

#include "gc/memory/bitmap.h"
#include "gc/memory/space.h"

namespace godwit::gc {

class Marks : Pinned {
 public:
  explicit Marks(const Space& space)
      : space_(space),
        regions_(space.regions()),
        live_(regions_.begin(), regions_.size()),
        finalizable_(regions_.begin(), regions_.size()) {}

  /// A bit at the first word of each marked object.
  const Bitmap& live() const { return live_; }

  /// Whether a reference of this strength may go on referring to the object.
  bool is_alive(Address object, Strength strength) const {
    if (!space_.is_condemned(regions_.region_of(object))) return true;
    return live_.test(object) && (strength == Strength::kPhantom || !finalizable_.test(object));
  }

  /// The next three return whether they changed the object's mark. `alone` says that no other thread is marking.
  bool mark(Address object, bool alone) { return alone ? live_.set_alone(object) : live_.set(object); }

  bool make_strong(Address object, const Region& region) {
    return region.has_finalizable_marks && finalizable_.clear(object);
  }

  /// No other thread may be marking.
  bool mark_finalizable(Address object, Region& region) {
    if (live_.test(object)) return false;
    region.has_finalizable_marks = true;
    finalizable_.set_alone(object);  // First, so that no barrier takes the object for strongly marked.
    return live_.set_alone(object);
  }

  void clear(Region& region) {
    if (region.live_words == 0) return;
    region.live_words = 0;
    live_.clear_region(regions_.begin_of(region));
    if (std::exchange(region.has_finalizable_marks, false)) finalizable_.clear_region(regions_.begin_of(region));
  }

  /// Between cycles.
  void uncommit() {
    live_.uncommit();
    finalizable_.uncommit();
  }

  template <typename Visit>
  void for_each_object(const Region& region, Visit visit) const {
    live_.for_each_in_region(regions_.begin_of(region), [&](Address object) { visit(*pointer_to<Object>(object)); });
  }

 private:
  const Space& space_;
  const RegionTable& regions_;
  Bitmap live_;
  Bitmap finalizable_;
};

}  // namespace godwit::gc

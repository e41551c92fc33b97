// The colour of a stored reference says when it was written, and so what a barrier must still do about it.
//
//       5          4         3     2       1     0
//    | guarded | stored   |    major    |    minor    |
//    |         | in idle  |   one-hot   |   one-hot   |
//
// minor, major  Relocation starts by flipping the pair of its scope. A reference with a pair's other bit is *stale*:
//               its address predates that relocation, and that relocation's forwarding says where the object is now.
//               The next marking of that scope heals every such reference, so two values are enough.
// no minor bit  The reference is *settled*: null, or to an old object. Minor cycles neither visit it nor make it stale,
//               so a program reads its old data at full speed however often they run.
// stored in idle  Written outside marking. Stores trip on it while marking runs, to save the value that they overwrite.
// guarded       Every store trips on it. All healing sets it, so only a store can make a slot pass the store test.
//
// Two rules hold throughout:
//   1. A slot of an old object is settled or in the remembered set. In particular it never holds the raw zero of a
//      fresh slot, which passes the store test.
//   2. The collector leaves alone a slot coloured store_good: a store or an atomic operation that has passed its test
//      may be just about to write.
#pragma once

#include "gc/slot.h"

namespace godwit::gc {

/// A minor cycle collects the young generation, and a major cycle both.
enum class Scope : std::uint8_t { kMinor, kMajor };

enum class Phase : std::uint8_t {
  kIdle,        // Relocation included: the barriers see no difference.
  kMarking,     // Overwritten and weakly loaded values are marked.
  kProcessing,  // Marks are final, and a weak load of an unmarked object gives null.
};

inline constexpr Word kMinorBits = 0b00'00'11;
inline constexpr Word kMajorBits = 0b00'11'00;
inline constexpr Word kStoredInIdle = 0b01'00'00;
inline constexpr Word kGuarded = 0b10'00'00;
inline constexpr Word kColorMask = (Word{1} << kColorBits) - 1;

constexpr StoredRef colored(Address address, Word color) { return StoredRef{address << kColorBits | color}; }
constexpr Address address_in(StoredRef ref) { return static_cast<Word>(ref) >> kColorBits; }
constexpr Word color_of(StoredRef ref) { return static_cast<Word>(ref) & kColorMask; }
constexpr bool has_any(StoredRef ref, Word bits) { return (static_cast<Word>(ref) & bits) != 0; }

inline constexpr StoredRef kFreshNull{};
inline constexpr StoredRef kSettledNull = colored(0, kGuarded);

/// Changes only in a pause.
class Colors {
 public:
  Colors() { enter(Phase::kIdle); }

  void start_marking(Scope scope) {
    scope_ = scope;
    enter(Phase::kMarking);
  }
  void end_marking() { phase_ = Phase::kProcessing; }
  void start_relocating() {
    current_ ^= traced_bits();
    enter(Phase::kIdle);
  }

  const Masks& masks() const { return masks_; }
  Phase phase() const { return phase_; }
  /// Of the running cycle, or else of the last.
  Scope scope() const { return scope_; }

  /// The cycle ignores a reference that has none of these.
  Word traced_bits() const { return scope_ == Scope::kMinor ? kMinorBits : kMajorBits; }

  /// Which relocation a stale reference has missed. It cannot be both: a marking lies between any two relocations, and
  /// heals all that have a minor bit.
  Scope missed_by(StoredRef stale) const {
    return has_any(stale, masks_.load_bad & kMajorBits) ? Scope::kMajor : Scope::kMinor;
  }

  StoredRef healed(Address address, bool is_young) const {
    if (is_young) return colored(address, current_ | kGuarded);
    return address == 0 ? kSettledNull : colored(address, (current_ & kMajorBits) | kGuarded);
  }

 private:
  void enter(Phase phase) {
    const bool idle = phase == Phase::kIdle;
    phase_ = phase;
    masks_.load_bad = current_ ^ (kMinorBits | kMajorBits);
    masks_.store_good = current_ | (idle ? kStoredInIdle : 0);
    masks_.store_bad = masks_.load_bad | kGuarded | (idle ? 0 : kStoredInIdle);
    masks_.weak_bad = idle ? masks_.load_bad : masks_.store_bad;
  }

  Masks masks_;
  Word current_ = 0b01'01;  // The good bit of each pair.
  Phase phase_ = Phase::kIdle;
  Scope scope_ = Scope::kMinor;
};

}  // namespace godwit::gc

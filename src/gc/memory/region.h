// The unit in which memory is handed out, aged, emptied and freed.
#pragma once

#include <array>
#include <atomic>
#include <utility>

#include "gc/color.h"

namespace godwit::gc {

inline constexpr std::size_t kRegionSize = 256 * kKiB;

/// A larger object has a run of regions to itself, and never moves.
inline constexpr std::size_t kMaxSmallSize = kRegionSize / 2;

constexpr std::size_t regions_for(std::size_t size) { return align_up(size, kRegionSize) / kRegionSize; }

enum class Age : std::uint8_t { kFree, kEden, kSurvivor, kOld };

struct Forwarding;

/// All zero until first used. The first region of a run speaks for it; the others keep only `age` and `is_dirty`.
struct Region {
  std::atomic<Age> age;
  bool is_dirty;  // Its memory was not all zero when it was last taken.
  bool is_large;
  bool has_finalizable_marks;
  std::uint32_t born;  // How many cycles had started when it was taken.
  std::uint32_t run_length;
  std::atomic<std::uint32_t> live_words;
  /// Where the objects went that were here at the last relocation of each scope. It outlives them, and so says nothing
  /// about what is here now.
  std::array<Forwarding*, 2> forwardings;

  bool is_old() const { return age.load(std::memory_order_relaxed) == Age::kOld; }
  std::size_t size() const { return run_length * kRegionSize; }
  std::size_t live_bytes() const { return live_words.load(std::memory_order_relaxed) * kWordSize; }
  Forwarding*& forwarding(Scope scope) { return forwardings[std::to_underlying(scope)]; }
};

}  // namespace godwit::gc

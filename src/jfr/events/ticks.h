// The clock of Java's own events, which is the processor's counter: half the cost of the monotonic clock to read.
// The writer converts its ticks, so a file holds nanoseconds alone.
#pragma once

#include "base/bits.h"
#include "base/clock.h"

namespace godwit::jfr {

/// Whether the kernel trusts the counter to be steady and the same on all processors. If not, a tick is a nanosecond of
/// the monotonic clock.
bool ticks_are_cycles();
std::int64_t read_ticks();

/// A line from ticks to the monotonic clock.
class TickScale {
 public:
  /// Takes its first point. The slope is measured from there, so this is made well before it is used.
  TickScale();

  /// Measures again. The line bends towards the truth and never jumps, so that a thread's events stay in order.
  void steer();

  Nanos duration_of(std::int64_t ticks) const {
    return static_cast<Nanos>(static_cast<__int128>(ticks) * slope_ >> 32);
  }
  Nanos instant_of(std::int64_t ticks) const { return anchor_.time + duration_of(ticks - anchor_.ticks); }
  std::int64_t ticks_in(Nanos duration) const;

 private:
  struct Point {
    std::int64_t ticks;
    Nanos time;
  };

  static Point measure();

  Point origin_;
  Point anchor_;
  std::int64_t slope_ = 0;  // With 32 bits after the point.
};

}  // namespace godwit::jfr

#include "jfr/events/ticks.h"

#include <algorithm>
#include <limits>

#include "base/text/system_files.h"

namespace godwit::jfr {
namespace {

constexpr double kOne = 4294967296.0;

}  // namespace

bool ticks_are_cycles() {
  static const bool answer =
      read_system_file("/sys/devices/system/clocksource/clocksource0/current_clocksource") == "tsc\n";
  return answer;
}

std::int64_t read_ticks() {
  return ticks_are_cycles() ? static_cast<std::int64_t>(__builtin_ia32_rdtsc()) : monotonic_now();
}

TickScale::TickScale() : origin_(measure()), anchor_(origin_) {}

TickScale::Point TickScale::measure() {
  // The narrowest of a few tries, since the thread may lose its processor between two readings.
  Point best{};
  std::int64_t narrowest = std::numeric_limits<std::int64_t>::max();
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::int64_t before = read_ticks();
    const Nanos time = monotonic_now();
    const std::int64_t width = read_ticks() - before;
    if (width < narrowest) best = {before + width / 2, time};
    narrowest = std::min(narrowest, width);
  }
  return best;
}

void TickScale::steer() {
  constexpr Nanos kHorizon = 2 * kNanosPerSecond;
  constexpr Nanos kLargestBend = 50'000;
  const Point now = measure();
  const double slope = static_cast<double>(now.time - origin_.time) / static_cast<double>(now.ticks - origin_.ticks);
  const Nanos error = now.time - instant_of(now.ticks);
  const bool starts_anew = slope_ == 0 || std::abs(error) > kLargestBend;
  anchor_ = {now.ticks, starts_anew ? now.time : now.time - error};
  slope_ = static_cast<std::int64_t>(slope * kOne * (starts_anew ? 1 : 1 + static_cast<double>(error) / kHorizon));
}

std::int64_t TickScale::ticks_in(Nanos duration) const {
  const __int128 ticks = (static_cast<__int128>(duration) << 32) / slope_;
  return static_cast<std::int64_t>(std::min<__int128>(ticks, std::numeric_limits<std::int64_t>::max()));
}

}  // namespace godwit::jfr

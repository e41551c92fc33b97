#include "gc/cycle/pacer.h"

#include <algorithm>

namespace godwit::gc {
namespace {

constexpr std::size_t kMinEden = 16 * kMiB;
constexpr std::size_t kEdenForAnyLiveSet = 128 * kMiB;
constexpr std::size_t kMinOldGrowth = 32 * kMiB;
constexpr double kIntervalPerMinor = 10;  // So a minor cycle runs for a tenth of the time.
constexpr double kMinorTimePerMajor = 20;
constexpr double kSafetyFactor = 1.5;

/// Follows a rise at once and a fall slowly, since an estimate that is too low means a stall.
double cautious_average(double average, double sample) { return std::max(sample, 0.7 * average + 0.3 * sample); }

std::size_t less(std::size_t total, std::size_t part) { return total - std::min(total, part); }

}  // namespace

Pacer::Pacer(std::size_t capacity, const HeapOptions& options, Nanos now)
    : capacity_(capacity),
      initial_size_(options.initial_size),
      fixed_trigger_(options.fixed_trigger),
      last_{.start = now, .end = now} {}

void Pacer::learn(const Outcome& outcome) {
  const auto interval = static_cast<double>(std::max<Nanos>(outcome.start - last_.start, 1));
  const auto duration = static_cast<double>(outcome.end - outcome.start);
  bytes_per_nano_ = cautious_average(bytes_per_nano_, static_cast<double>(outcome.eden_bytes) / interval);
  if (outcome.scope == Scope::kMinor) {
    minor_nanos_ = cautious_average(minor_nanos_, duration);
    minor_nanos_since_major_ += duration;
  } else {
    major_nanos_per_byte_ = duration / static_cast<double>(std::max(outcome.retained_bytes, kMiB));
    old_after_major_ = outcome.retained_bytes;  // What is still young will be old soon.
    minor_nanos_since_major_ = 0;
  }
  last_ = outcome;
}

double Pacer::expected_nanos(Scope scope) const {
  const double old_nanos = major_nanos_per_byte_ * static_cast<double>(last_.old_bytes);
  return minor_nanos_ + (scope == Scope::kMajor ? old_nanos : 0);
}

Scope Pacer::next_scope() const {
  const std::size_t growth = less(last_.old_bytes, old_after_major_);
  const std::size_t room = less(capacity_, old_after_major_);
  if (growth > std::min(std::max(old_after_major_, kMinOldGrowth), room / 3)) return Scope::kMajor;
  // Old objects die without the generation growing, and references to them should be cleared some day.
  const bool is_overdue = minor_nanos_since_major_ > kMinorTimePerMajor * expected_nanos(Scope::kMajor);
  return is_overdue && !is_fixed() ? Scope::kMajor : Scope::kMinor;
}

std::size_t Pacer::eden_budget() const {
  if (is_fixed()) return fixed_trigger_;
  const auto allocated_in = [&](double nanos) { return static_cast<std::size_t>(bytes_per_nano_ * nanos); };
  const std::size_t retained = last_.retained_bytes;
  const std::size_t cheap =
      std::clamp(allocated_in(minor_nanos_ * kIntervalPerMinor), kMinEden, std::max(kEdenForAnyLiveSet, retained));
  const std::size_t wanted = std::max(cheap, less(initial_size_, retained) / 2);

  const std::size_t free = less(capacity_, retained);
  const std::size_t headroom = std::max(allocated_in(expected_nanos(next_scope()) * kSafetyFactor), free / 4);
  // When no start is early enough, cycles back to back would only burn time on a nearly empty eden.
  return std::min(wanted, std::max(less(free, headroom), free / 4));
}

}  // namespace godwit::gc

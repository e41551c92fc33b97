#include "gc/cycle/pacer.h"

#include <algorithm>

namespace godwit::gc {
namespace {

constexpr std::size_t kMinEden = 16 * kMiB;
constexpr std::size_t kEdenForAnyLiveSet = 128 * kMiB;
constexpr std::size_t kMinOldGrowth = 32 * kMiB;
constexpr double kIntervalPerMinor = 10;  // So a minor cycle runs for a tenth of the time.
constexpr double kWaitPerMajor = 20;
constexpr double kSafetyFactor = 1.5;

/// Follows a rise at once and a fall slowly, since an estimate that is too low means a stall.
double cautious_average(double average, double sample) { return std::max(sample, 0.7 * average + 0.3 * sample); }

std::size_t less(std::size_t total, std::size_t part) { return total - std::min(total, part); }

}  // namespace

Pacer::Pacer(std::size_t capacity, const HeapOptions& options, Nanos now)
    : capacity_(capacity),
      initial_size_(options.initial_size),
      fixed_trigger_(options.fixed_trigger),
      last_{.start = now, .end = now},
      last_major_end_(now) {}

void Pacer::learn(const Outcome& outcome) {
  const auto interval = static_cast<double>(std::max<Nanos>(outcome.start - last_.start, 1));
  const auto duration = static_cast<double>(outcome.end - outcome.start);
  bytes_per_nano_ = cautious_average(bytes_per_nano_, static_cast<double>(outcome.eden_bytes) / interval);
  if (outcome.scope == Scope::kMinor) {
    minor_nanos_ = cautious_average(minor_nanos_, duration);
    last_minor_nanos_ = {static_cast<double>(outcome.processor_time), last_minor_nanos_[0]};
    is_building_ = less(outcome.retained_bytes, last_.retained_bytes) > outcome.eden_bytes / 2;
    minor_nanos_since_major_ += duration;
  } else {
    major_nanos_per_byte_ = duration / static_cast<double>(std::max(outcome.retained_bytes, kMiB));
    old_after_major_ = outcome.retained_bytes;  // What is still young will be old soon.
    minor_nanos_since_major_ = 0;
    last_major_end_ = outcome.end;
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
  const bool has_grown = growth > std::max(old_after_major_ / 4, kMinOldGrowth);
  const double waited = has_grown ? static_cast<double>(last_.end - last_major_end_) : minor_nanos_since_major_;
  return waited > kWaitPerMajor * expected_nanos(Scope::kMajor) && !is_fixed() ? Scope::kMajor : Scope::kMinor;
}

// Fresh memory is dear, so neither one slow cycle nor the building of something lasting is a reason to take more.
std::size_t Pacer::cheap_eden() const {
  const double interval = std::min(last_minor_nanos_[0], last_minor_nanos_[1]) * kIntervalPerMinor;
  const std::size_t most = std::max(kEdenForAnyLiveSet, is_building_ ? 0 : last_.retained_bytes);
  return std::clamp(static_cast<std::size_t>(bytes_per_nano_ * interval), kMinEden, most);
}

std::size_t Pacer::eden_budget() const {
  if (is_fixed()) return fixed_trigger_;
  const auto allocated_in = [&](double nanos) { return static_cast<std::size_t>(bytes_per_nano_ * nanos); };
  const std::size_t retained = last_.retained_bytes;
  const std::size_t wanted = std::max(cheap_eden(), less(initial_size_, retained) / 2);

  const std::size_t free = less(capacity_, retained);
  const std::size_t headroom = std::max(allocated_in(expected_nanos(next_scope()) * kSafetyFactor), free / 4);
  // When no start is early enough, cycles back to back would only burn time on a nearly empty eden.
  return std::min(wanted, std::max(less(free, headroom), free / 4));
}

}  // namespace godwit::gc

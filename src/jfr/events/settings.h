// Which events are recorded, and in how much detail.
#pragma once

#include <array>
#include <atomic>
#include <limits>

#include "jfr/events/schema.h"

namespace godwit::jfr {

inline constexpr Nanos kNever = std::numeric_limits<Nanos>::max();

struct EventSettings {
  bool enabled = false;
  bool stack_trace = true;
  Nanos threshold = 0;
  Period period;
};

/// By TypeIndex.
using Settings = std::array<EventSettings, kTypeCount>;

/// The part of the settings that committing threads read. Everything is off until `apply`.
class ActiveSettings {
 public:
  static void apply(const Settings& settings) {
    for (TypeIndex type = 0; type < kTypeCount; ++type) {
      entries_[type].threshold = settings[type].threshold;
      entries_[type].stack_trace = settings[type].stack_trace;
      entries_[type].enabled = settings[type].enabled;
    }
  }

  static bool enabled(TypeIndex type) { return entries_[type].enabled.load(std::memory_order_acquire); }
  static bool stack_trace(TypeIndex type) { return entries_[type].stack_trace.load(std::memory_order_relaxed); }
  static Nanos threshold(TypeIndex type) { return entries_[type].threshold.load(std::memory_order_relaxed); }

 private:
  struct Entry {
    std::atomic<bool> enabled;
    std::atomic<bool> stack_trace;
    std::atomic<Nanos> threshold;
  };

  static std::array<Entry, kTypeCount> entries_;
};

inline constinit std::array<ActiveSettings::Entry, kTypeCount> ActiveSettings::entries_{};

}  // namespace godwit::jfr

// Which events are recorded, and in how much detail: the union of what the running recordings ask for.
#pragma once

#include <array>
#include <atomic>
#include <string>

#include "jfr/events/account.h"

namespace godwit::jfr {

struct EventSettings {
  bool enabled = false;
  bool stack_trace = true;
  Nanos threshold = 0;
  Period period;
  /// The throttle, as the mean time between two events. 0 is off. For jdk.CPUTimeSample, of one thread's CPU time.
  Nanos spacing = 0;
  Nanos cutoff = 0;
  std::string filter;  // Separated by semicolons.

  bool operator==(const EventSettings&) const = default;
};

/// By TypeIndex.
using Settings = std::array<EventSettings, kTypeCount>;

/// Published through base/event.h, in a running vm::Thread that runs no Java, with no lock held. At start-up that is
/// before any bytecode. When the last recording ends, everything is disabled.
struct SettingsChanged {
  const Settings& settings;
};

/// Published in the same way, before a recording is dumped or stopped. What a listener commits is still in it.
struct RecordingWanted {
  Nanos cutoff;  // That of jdk.OldObjectSample, which path-to-gc-roots sets.
};

/// A throttle turns away nearly all of a flood. The kernel's last tick is precise enough for it, and far cheaper.
inline Nanos throttle_clock() { return read_clock(CLOCK_MONOTONIC_COARSE); }

/// The part of the settings that committing threads read. Everything is off until `apply`.
class ActiveSettings {
 public:
  static void apply(const Settings& settings);

  static bool enabled(TypeIndex type) { return entries_[type].enabled.load(std::memory_order_acquire); }
  static bool stack_trace(TypeIndex type) { return entries_[type].stack_trace.load(std::memory_order_relaxed); }
  static Nanos threshold(TypeIndex type) { return entries_[type].threshold.load(std::memory_order_relaxed); }

  static bool wants(TypeIndex type, Nanos duration) {
    if (!enabled(type)) return false;
    const bool is_long_enough = duration >= threshold(type);
    if (!is_long_enough) TurnedAway::note(type);
    return is_long_enough;
  }

  /// Whether the throttle lets an event of this moment through. A yes uses up part of the allowance.
  static bool admit(TypeIndex type);

 private:
  struct Entry {
    std::atomic<bool> enabled;
    std::atomic<bool> stack_trace;
    std::atomic<Nanos> threshold;
    std::atomic<Nanos> spacing;
    std::atomic<Nanos> next_turn;
  };

  static std::array<Entry, kTypeCount> entries_;
};

inline constinit std::array<ActiveSettings::Entry, kTypeCount> ActiveSettings::entries_{};

}  // namespace godwit::jfr

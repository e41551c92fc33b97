// A JVMTI environment: all that one agent has asked for.
#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <map>
#include <set>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "classlib/jni/functions.h"
#include "jvmti/capabilities.h"
#include "jvmti/tag_table.h"

namespace godwit::jvmti {

/// In the order in which they come. kEarlyStart is kStart to an environment that asked for it, and else kPrimordial.
enum class Phase : std::uint8_t { kOnLoad, kPrimordial, kEarlyStart, kStart, kLive, kDead };

inline std::atomic<Phase> vm_phase = Phase::kOnLoad;

/// Guards what agents have set, in all environments.
inline constinit Mutex settings_lock{LockRank::kAgents};

/// One bit for each jvmtiEvent.
using Events = std::uint64_t;

template <typename... Members>
constexpr Events events_of(Members... events) {
  return set_of((events - JVMTI_MIN_EVENT_TYPE_VAL)...);
}

inline constexpr int kEventCount = JVMTI_MAX_EVENT_TYPE_VAL - JVMTI_MIN_EVENT_TYPE_VAL + 1;

/// java.lang.Thread's own, which is never used again.
using ThreadId = std::int64_t;

struct ThreadSettings {
  const void* storage = nullptr;
  Events enabled = 0;
  /// The frames whose end is to be reported, by their height above the bottom of the stack.
  std::map<int, const vm::Method*> frame_pops;
};

/// Whether any has ever been asked for.
inline std::atomic<bool> has_frame_pops = false;

/// Never freed, since a thread may be delivering an event to one that has been disposed of.
struct Env : jvmtiEnv, Pinned {
  /// Adds it to the end of the list.
  Env();

  /// The oldest. Any thread may walk the list at any time.
  static Env* first() { return oldest.load(std::memory_order_acquire); }
  std::atomic<Env*> next = nullptr;

  std::atomic<bool> is_disposed = false;
  std::atomic<const void*> storage = nullptr;
  std::atomic<Capabilities> capabilities = set_of(Capability::kNone);

  std::array<std::atomic<void*>, kEventCount> callbacks{};
  std::atomic<Events> enabled_everywhere = 0;
  std::atomic<Events> enabled_in_some_thread = 0;

  HashMap<ThreadId, ThreadSettings> threads GW_GUARDED_BY(settings_lock);
  std::set<std::pair<const vm::Method*, jlocation>> breakpoints GW_GUARDED_BY(settings_lock);
  std::set<std::pair<const vm::Field*, jvmtiEvent>> watches GW_GUARDED_BY(settings_lock);
  TagTable tags;

  bool can(Capability capability) const {
    return (capabilities.load(std::memory_order_relaxed) & set_of(capability)) != 0;
  }

  /// Never kEarlyStart.
  Phase phase() const {
    const Phase phase = vm_phase.load(std::memory_order_relaxed);
    if (phase != Phase::kEarlyStart) return phase;
    return can(Capability::kEarlyVmStart) ? Phase::kStart : Phase::kPrimordial;
  }

 private:
  static inline std::atomic<Env*> oldest = nullptr;
};

template <typename Visit>
void for_each_env(Visit visit) {
  for (Env* env = Env::first(); env != nullptr; env = env->next.load(std::memory_order_acquire)) visit(*env);
}

using classlib::id_of;

}  // namespace godwit::jvmti

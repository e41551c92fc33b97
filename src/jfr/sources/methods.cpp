#include "jfr/sources/methods.h"

#include <unordered_map>

#include "base/mutex.h"
#include "jfr/events/commit.h"
#include "jfr/events/method_filter.h"
#include "jfr/events/ticks.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/counters/invocations.h"
#include "vm/probes/probe.h"

namespace godwit::jfr {
namespace {

using vm::CounterId;
using vm::Method;
using vm::Probe;

/// In ticks. The shortest time is kept as its complement, so that a fresh share of 0 never wins.
struct Timer {
  CounterId calls = vm::make_counter();
  CounterId total = vm::make_counter();
  CounterId shortest = vm::make_counter();
  CounterId longest = vm::make_counter();

  std::array<CounterId, 4> all() const { return {calls, total, shortest, longest}; }
};

/// What a filter's instrument asks. A frame that began under an old filter goes on with its probes.
struct Selection {
  MethodFilter filter;
  bool has_instrument = false;
};

struct State {
  Mutex lock{LockRank::kCounters};
  Selection timed GW_GUARDED_BY(lock);
  Selection traced GW_GUARDED_BY(lock);
  /// Probes point into this, so an entry stays for as long as its class.
  std::unordered_map<const Method*, Timer> timers GW_GUARDED_BY(lock);
  std::optional<TickScale> scale GW_GUARDED_BY(lock);
};

State state;

void commit_count(const vm::MethodCount& count, Nanos now) {
  commit<"godwit.MethodCounter">(now, count.method, count.invocations, count.back_edges);
}

// Probes.

bool plant_timer(Probe& probe) {
  if (probe.point != vm::ProbePoint::kEntry) return false;
  const Locked locked(state.lock);
  if (!state.timed.filter.matches(*probe.method)) return false;
  probe.data = &state.timers[probe.method];
  return true;
}

Word time_call(Probe& probe, const Word* values) {
  const std::int64_t now = read_ticks();
  if (probe.point == vm::ProbePoint::kEntry) return now;
  const std::uint64_t ticks = std::max<std::int64_t>(now - static_cast<std::int64_t>(values[0]), 0);
  const Timer& timer = *static_cast<const Timer*>(probe.data);
  vm::Shares& shares = vm::Thread::current().counters;
  shares.prepare();
  shares.add(timer.total, ticks);
  shares.set(timer.shortest, std::max(shares.get(timer.shortest), ~ticks));
  shares.set(timer.longest, std::max(shares.get(timer.longest), ticks));
  shares.add(timer.calls);
  return 0;
}

bool plant_tracer(Probe& probe) {
  if (probe.point != vm::ProbePoint::kEntry) return false;
  const Locked locked(state.lock);
  return state.traced.filter.matches(*probe.method);
}

Word trace_call(Probe& probe, const Word* values) {
  const Nanos now = monotonic_now();
  if (probe.point == vm::ProbePoint::kEntry) return now;
  const auto start = static_cast<Nanos>(values[0]);
  commit<"jdk.MethodTrace">(start, now - start, CurrentStack{.skipped = 1}, probe.method);
  return 0;
}

constexpr vm::Instrument kTimer{plant_timer, time_call};
constexpr vm::Instrument kTracer{plant_tracer, trace_call};

// Settings.

void for_each_loaded_class(FunctionRef<void(vm::Class&)> visit) {
  vm::for_each_loader([&](vm::Loader& loader) { loader.for_each_class(visit); });
}

/// A safepoint.
void select(Selection& selection, const vm::Instrument& instrument, const EventSettings& settings) {
  const MethodFilter filter(settings.enabled ? settings.filter : "");
  MethodFilter old;
  {
    const Locked locked(state.lock);
    if (filter == selection.filter) return;
    old = std::exchange(selection.filter, filter);
    if (!state.scale) state.scale.emplace();
  }
  if (!std::exchange(selection.has_instrument, true)) vm::add_instrument(instrument);
  const vm::HandleScope scope;
  std::vector<Method*> changed;
  for_each_loaded_class([&](vm::Class& type) {
    for (Method& method : type.methods) {
      const bool differs = old.matches(method) != filter.matches(method);
      if (differs && (!type.is_mortal() || vm::revive(address_of(&type)) != nullptr)) changed.push_back(&method);
    }
  });
  vm::replant(changed);
}

/// So that a method which is timed again starts from nothing.
void clear_idle_timers() {
  const Locked locked(state.lock);
  for (const auto& [method, timer] : state.timers) {
    if (state.timed.filter.matches(*method)) continue;
    for (const CounterId counter : timer.all()) vm::clear_counter(counter);
  }
}

GW_THREAD_SAFETY(no_thread_safety_analysis) void follow_settings(const SettingsChanged& change) {
  clear_idle_timers();
  select(state.traced, kTracer, change.settings[index_of("jdk.MethodTrace")]);
  select(state.timed, kTimer, change.settings[index_of("jdk.MethodTiming")]);
}

// Results.

void commit_timing(const Method& method, Nanos now) GW_REQUIRES(state.lock) {
  const auto entry = state.timers.find(&method);
  const std::uint64_t calls = entry == state.timers.end() ? 0 : vm::sum_of_shares(entry->second.calls);
  if (calls == 0) return commit<"jdk.MethodTiming">(now, &method, calls, kNoValue, kNoValue, kNoValue);
  const Timer& timer = entry->second;
  const std::uint64_t shortest = ~vm::greatest_share(timer.shortest);
  const std::uint64_t longest = vm::greatest_share(timer.longest);
  // Calls may end between these readings.
  const std::uint64_t mean = std::min(std::max(vm::sum_of_shares(timer.total) / calls, shortest), longest);
  const auto time_of = [&scale = *state.scale](Word ticks) {
    return scale.duration_of(static_cast<std::int64_t>(ticks));
  };
  commit<"jdk.MethodTiming">(now, &method, calls, time_of(shortest), time_of(mean), time_of(longest));
}

void commit_timings_of(const vm::Class& type, Nanos now) {
  const Locked locked(state.lock);
  bool has_steered = false;
  for (const Method& method : type.methods) {
    if (!state.timed.filter.matches(method)) continue;
    if (!std::exchange(has_steered, true)) state.scale->steer();
    commit_timing(method, now);
  }
}

void forget_timers(const vm::ClassUnloaded& event) {
  commit_timings_of(*event.type, monotonic_now());
  const Locked locked(state.lock);
  for (const Method& method : event.type->methods) {
    if (const auto node = state.timers.extract(&method)) vm::free_counters(node.mapped().all());
  }
}

}  // namespace

void start_method_events() {
  Channel<SettingsChanged>::subscribe(follow_settings);
  Channel<vm::ClassUnloaded>::subscribe(forget_timers);
  Channel<vm::MethodCountEnded>::subscribe(
      [](const vm::MethodCountEnded& event) { commit_count(event.count, monotonic_now()); });
}

// Readers take the events that have one time for a batch, and show the last batch.

void commit_method_counters() {
  vm::for_each_method_count([now = monotonic_now()](const vm::MethodCount& count) { commit_count(count, now); });
}

void commit_method_timings() {
  {
    const Locked locked(state.lock);
    if (state.timed.filter.is_empty()) return;
  }
  for_each_loaded_class([now = monotonic_now()](const vm::Class& type) { commit_timings_of(type, now); });
}

}  // namespace godwit::jfr

#include "jfr/events/settings.h"

namespace godwit::jfr {

void ActiveSettings::apply(const Settings& settings) {
  for (TypeIndex type = 0; type < kTypeCount; ++type) {
    Entry& entry = entries_[type];
    entry.threshold = settings[type].threshold;
    entry.stack_trace = settings[type].stack_trace;
    if (entry.spacing.exchange(settings[type].spacing) != settings[type].spacing) entry.next_turn = 0;
    entry.enabled = settings[type].enabled;
  }
}

bool ActiveSettings::admit(TypeIndex type) {
  // Events may come this much before their turn, so that a short burst is kept whole.
  constexpr Nanos kBurst = 200 * kNanosPerMilli;
  Entry& entry = entries_[type];
  const Nanos spacing = entry.spacing.load(std::memory_order_relaxed);
  if (spacing == 0) return true;
  const Nanos now = throttle_clock();
  Nanos turn = entry.next_turn.load(std::memory_order_relaxed);
  while (spacing != kNever && turn <= now + kBurst) {
    if (entry.next_turn.compare_exchange_weak(turn, std::max(turn, now) + spacing)) return true;
  }
  TurnedAway::note(type);
  return false;
}

}  // namespace godwit::jfr

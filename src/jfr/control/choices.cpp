#include "jfr/control/choices.h"

#include <stdexcept>

#include "base/options.h"
#include "base/text/format.h"
#include "jfr/events/method_filter.h"

namespace godwit::jfr {
namespace {

bool is_sampled(const Type& event) { return event.tuning.period.interval != 0; }
bool is_cpu_sample(const Type& event) { return event.name == "jdk.CPUTimeSample"; }
bool has_threshold(const Type& event) { return event.has(field::kDuration) && !event.tuning.has_cutoff; }
bool has_stack_setting(const Type& event) { return event.has(field::kStackTrace) && !is_sampled(event); }

Period period_of(const Parameter& choice, const Type& event) {
  const bool at_begin = choice.value == "beginChunk" || choice.value == "everyChunk";
  const bool at_end = choice.value == "endChunk" || choice.value == "everyChunk";
  if (!is_sampled(event) && (at_begin || at_end)) return {0, at_begin, at_end};
  if (choice.value == "infinity") return {};
  return {choice.interval()};
}

Nanos spacing_of(const Parameter& choice, const Type& event) {
  if (choice.value == "off") return 0;
  if (!is_cpu_sample(event)) return choice.spacing();
  // A period of CPU time, or a rate that the process reaches when it keeps every processor busy.
  if (!choice.value.contains('/')) return choice.time();
  return choice.spacing() == kNever ? kNever : choice.spacing() * options().processors;
}

void widen(EventSettings& all, const EventSettings& one) {
  if (!all.enabled) {
    all = one;
    return;
  }
  all.stack_trace |= one.stack_trace;
  all.threshold = std::min(all.threshold, one.threshold);
  all.spacing = std::min(all.spacing, one.spacing);
  all.cutoff = std::max(all.cutoff, one.cutoff);
  all.period.at_chunk_begin |= one.period.at_chunk_begin;
  all.period.at_chunk_end |= one.period.at_chunk_end;
  if (const Nanos interval = one.period.interval; interval != 0) {
    all.period.interval = all.period.interval == 0 ? interval : std::min(all.period.interval, interval);
  }
  if (!one.filter.empty() && one.filter != all.filter) all.filter += (all.filter.empty() ? "" : ";") + one.filter;
}

std::string time_text(Nanos time) {
  if (time == kNever) return "infinity";
  return time % kNanosPerMilli == 0 ? format("{} ms", time / kNanosPerMilli) : format("{} ns", time);
}

std::string period_text(const Period& period) {
  if (period.interval != 0) return time_text(period.interval);
  if (period.at_chunk_begin) return period.at_chunk_end ? "everyChunk" : "beginChunk";
  return period.at_chunk_end ? "endChunk" : "infinity";
}

std::string throttle_text(const Type& event, Nanos spacing) {
  if (spacing == 0) return "off";
  return is_cpu_sample(event) || (spacing > kNanosPerSecond && spacing != kNever)
             ? time_text(spacing)
             : format("{}/s", kNanosPerSecond / spacing);
}

}  // namespace

std::optional<TypeIndex> find_event(std::string_view name) {
  const std::optional<TypeIndex> type = find_type(name);
  return type && kSchema[*type].is_event() ? type : std::nullopt;
}

bool apply_choice(const Type& event, const Parameter& choice, EventSettings& settings) {
  const std::string_view setting = choice.key.substr(choice.key.find('#') + 1);
  if (setting == "enabled") {
    settings.enabled = choice.flag();
  } else if (setting == "threshold" && has_threshold(event)) {
    settings.threshold = choice.limit();
  } else if (setting == "period" && event.tuning.period.is_set()) {
    settings.period = period_of(choice, event);
  } else if (setting == "stackTrace" && has_stack_setting(event)) {
    settings.stack_trace = choice.flag();
  } else if (setting == "throttle" && event.tuning.is_throttled) {
    settings.spacing = spacing_of(choice, event);
  } else if (setting == "cutoff" && event.tuning.has_cutoff) {
    settings.cutoff = choice.limit();
  } else if (setting == "filter" && event.tuning.has_filter) {
    [[maybe_unused]] const MethodFilter checked(choice.value);
    settings.filter = choice.value;
  } else {
    return false;
  }
  return true;
}

void merge_choices(const Choices& choices, Settings& settings) {
  for (TypeIndex type = 0; type < kTypeCount; ++type) {
    const Type& event = kSchema[type];
    if (event.kind != TypeKind::kEvent) continue;
    EventSettings own{.threshold = event.tuning.threshold, .period = event.tuning.period, .filter = {}};
    const std::string prefix = format("{}#", event.name);
    for (auto choice = choices.lower_bound(prefix); choice != choices.end() && choice->first.starts_with(prefix);
         ++choice) {
      try {
        apply_choice(event, {choice->first, choice->second}, own);
      } catch (const std::runtime_error&) {
        continue;  // Only jdk.jfr lets a bad value through, and its contract is to ignore it.
      }
    }
    if (own.enabled) widen(settings[type], own);
  }
}

Nanos cutoff_in(const Choices& choices) {
  const auto choice = choices.find("jdk.OldObjectSample#cutoff");
  return choice == choices.end() ? 0 : Parameter{choice->first, choice->second}.limit();
}

void for_each_setting(const Type& event, const EventSettings& settings,
                      FunctionRef<void(std::string_view name, const std::string& value)> visit) {
  visit("enabled", format("{}", settings.enabled));
  if (!settings.enabled) return;
  if (has_threshold(event)) visit("threshold", time_text(settings.threshold));
  if (has_stack_setting(event)) visit("stackTrace", format("{}", settings.stack_trace));
  if (event.tuning.period.is_set()) visit("period", period_text(settings.period));
  if (event.tuning.is_throttled) visit("throttle", throttle_text(event, settings.spacing));
  if (event.tuning.has_cutoff) visit("cutoff", time_text(settings.cutoff));
  if (event.tuning.has_filter) visit("filter", settings.filter);
}

}  // namespace godwit::jfr

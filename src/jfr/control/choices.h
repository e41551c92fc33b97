// One recording's settings as text, which is how settings files, the command line and jdk.jfr all give them.
#pragma once

#include <map>

#include "base/function_ref.h"
#include "jfr/control/parameter.h"
#include "jfr/events/settings.h"

namespace godwit::jfr {

/// From "event#setting" to its value. It may name events that only Java knows, or that Godwit lacks.
using Choices = std::map<std::string, std::string, std::less<>>;

/// The event of the schema that has this name.
std::optional<TypeIndex> find_event(std::string_view name);

/// Reads one choice into `settings`. Returns false if the event has no such setting, and throws for a bad value.
bool apply_choice(const Type& event, const Parameter& choice, EventSettings& settings);

/// Widens `settings` until it gives this recording all that it asks for. A bad value counts as none.
void merge_choices(const Choices& choices, Settings& settings);

/// How long the search for the roots of old objects may take.
Nanos cutoff_in(const Choices& choices);

/// Visits each setting that the event has, with its value as jdk.ActiveSetting gives it.
void for_each_setting(const Type& event, const EventSettings& settings,
                      FunctionRef<void(std::string_view name, const std::string& value)> visit);

}  // namespace godwit::jfr

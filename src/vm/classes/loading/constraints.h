// Loader constraints (JVMS 5.3.4): where classes of two loaders meet, a name in a descriptor must mean one class.
//
// For each name there are disjoint groups of loaders that must agree, each with its class once any member has loaded
// it. Nothing here loads a class or reaches a safepoint.
#pragma once

#include <optional>

#include "vm/classes/loader.h"

namespace godwit::vm {

/// Makes the loaders agree on each class in a field's or a method's descriptor. Returns a name on which they cannot.
std::optional<std::string_view> impose_constraints(std::string_view descriptor, Loader& first, Loader& second);

/// Whether `impose_constraints` has anything to do for this descriptor.
bool needs_constraints(std::string_view descriptor);

/// If `loader` is bound to another class of this name, returns that. Otherwise runs `record`, which says whether the
/// loader now stands for `type`, atomically with the check, and returns null.
const Class* record_unless_constrained(Loader& loader, Class& type, FunctionRef<bool()> record);

void drop_dead_constraints(std::span<Loader* const> dead_loaders);

}  // namespace godwit::vm

// The methods of an event class that has been turned on, written as register code.
//
// The compiler inlines them like any others, and then does not allocate the event. For an event of numbers and with no
// stack trace, `commit` is a clock read, a few tests, and one store for each field into the thread's buffer. Anything
// else, and a full buffer, costs one call to C++ with the fields as its arguments.
#pragma once

#include "jfr/api/event_classes.h"

namespace godwit::jfr {

/// A safepoint.
void install_bodies(EventClass& event);

// The bodies of EventClass's two helpers.
Word write_event(vm::Method& helper, const Word* arguments);
Word admit_event(vm::Method& helper, const Word* arguments);

}  // namespace godwit::jfr

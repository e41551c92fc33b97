// The events that the class library's own code commits: file and socket I/O, exceptions and sleeps.
//
// java.base has a stub class for each, whose methods do nothing. Here those methods are builtins, so the events are
// recorded without any of jdk.jfr being loaded.
#pragma once

#include "jfr/events/record.h"
#include "vm/classes/class.h"

namespace godwit::jfr {

/// Before any Java code runs.
void register_library_events();

void commit_exception_count();

/// Of a java.lang.String, or of null. It points into the heap, and so is valid until the next safepoint.
Text text_of(vm::Object* string);

}  // namespace godwit::jfr

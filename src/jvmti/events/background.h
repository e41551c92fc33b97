// Events that arise where no agent can be called: of freed objects, and of compiled code. A thread of the VM's own,
// which starts at first need, finds and sends them.
#pragma once

#include "jvmti/env.h"
#include "vm/classes/unloading/unloading.h"

namespace godwit::jvmti {

/// Any thread may ask for a look at the tags and the compiled code, with no lock held.
void wake_background_thread();

/// An object has been tagged: from now on each collection is followed by a look.
void watch_for_freed_objects();

// These three are safepoints, and report in the caller's thread.
void report_freed_objects(Env& env);
void report_compiled_methods(Env& env);
void report_generated_code(Env& env);

/// In the collector's thread.
void note_freed_code(std::span<vm::CompiledCode* const> freed);

}  // namespace godwit::jvmti

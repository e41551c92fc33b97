// From bytes to a class that others can find (JVMS 5.3.5). `Loader::define` is the other way in.
#pragma once

#include "base/event.h"
#include "vm/classes/loader.h"

namespace godwit::vm {

/// The VM has asked a loader for a class, and got one that another loader defined. Published under the rules of
/// vm/events.h. `start` is 0 if nobody was listening then.
struct ClassDelegated {
  const Class* type;
  const Loader* initiator;
  Nanos start;
  Nanos end;
};

/// Null if the boot path has no such class. Threads may race here: all get the class of the first to finish.
Class* load_boot_class(std::string_view name);

}  // namespace godwit::vm

// From bytes to a class that others can find (JVMS 5.3.5). `Loader::define` is the other way in.
#pragma once

#include "vm/classes/loader.h"

namespace godwit::vm {

/// Null if the boot path has no such class. Threads may race here: all get the class of the first to finish.
Class* load_boot_class(std::string_view name);

}  // namespace godwit::vm

// Linking and initialisation (JVMS 5.4 and 5.5). Both may reach a safepoint and throw JavaException.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// Verifies the class and its supertypes, and checks the loader constraints of their overriding methods.
void link(Class& type);
/// Its last step, which publishes ClassLinked. No other thread initialises the class until the listeners have returned.
void finish_linking(Class& type);

/// Returns when the class is initialised, or is being initialised by this very thread.
void initialize(Class& type);

}  // namespace godwit::vm

// The message of a NullPointerException that the VM raised, in HotSpot's words, since programs' tests compare them:
//
//    Cannot read field "value" because "this.next" is null
#pragma once

#include <string>

#include "vm/classes/member.h"

namespace godwit::vm {

/// Empty if that instruction cannot have met a null, as when the program made the exception itself. No safepoint.
std::string null_message(const Method& method, Bci bci);

}  // namespace godwit::vm

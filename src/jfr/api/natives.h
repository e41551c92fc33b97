// The native methods of jdk.jfr.internal.JVM.
#pragma once

#include "vm/classes/member.h"
#include "vm/objects/handle.h"

namespace godwit::jfr {

void register_natives();

/// For a method that has nothing to do here. Its result is zero, false or null.
Word ignore(vm::Method& method, const Word* arguments);

/// While this is set, the current thread's requests for old objects are not passed on.
inline thread_local bool is_stopping_twin = false;

}  // namespace godwit::jfr

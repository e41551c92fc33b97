// Copies what observers want to know about a thread out of the heap.
#pragma once

#include "vm/threads/thread.h"

namespace godwit::vm {

/// Of a java.lang.Thread. Its group's name is followed by those of the group's ancestors, each after a zero byte, which
/// no name in modified UTF-8 has. No safepoint.
ThreadIdentity read_identity(Object* java_thread, std::int64_t os_id);

}  // namespace godwit::vm

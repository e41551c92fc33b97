// A class hierarchy or a chain of dynamic constants can be as deep as a program likes.
#pragma once

#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// For C++ that recurses with no Java frame in between: StackOverflowError once half of the reserve is gone.
inline void check_recursion_depth() {
  if (address_of(__builtin_frame_address(0)) + Thread::kStackReserve / 2 < Thread::current().stack_limit) {
    throw_object(make_stack_overflow_error());
  }
}

}  // namespace godwit::vm

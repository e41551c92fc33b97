// The natives of Continuation and VirtualThread.
#pragma once

namespace godwit::classlib {

void register_continuation_builtins();

}  // namespace godwit::classlib

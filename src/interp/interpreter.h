// The interpreter, as the boot layer sees it.
#pragma once

namespace godwit::interp {

/// Makes the code cache, the shared stubs and the interpreter, and sets vm::entry_points(). Throws std::runtime_error,
/// with a message for the user, if the processor or the system will not do.
void generate();

}  // namespace godwit::interp

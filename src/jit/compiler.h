// The JIT compiler, as the boot layer sees it.
#pragma once

namespace godwit::jit {

/// From now on hot methods are compiled, as the options say. Called in the first thread, once it is attached and the
/// first classes exist.
void start();

}  // namespace godwit::jit

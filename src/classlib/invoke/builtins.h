// The native methods of java.lang.invoke.
#pragma once

namespace godwit::classlib {

void register_invoke_builtins();

}  // namespace godwit::classlib

// The class library's natives for threads, memory, references and the process.
#pragma once

namespace godwit::classlib {

void register_system_builtins();

}  // namespace godwit::classlib

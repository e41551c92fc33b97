// The memory for all generated code. It is one range, so any part of it reaches any other with a 32-bit distance.
#pragma once

#include "base/bits.h"
#include "base/function_ref.h"

namespace godwit::vm {

class CompiledCode;

/// Throws std::system_error if the address space cannot be reserved.
void create_code_cache(std::size_t size);

/// Returns 0 if the cache is full.
Address allocate_code(std::size_t size);

/// From now on `find_code` gives `code` for each address in it.
void register_code(CompiledCode& code);

/// Null for any address outside compiled methods. Safe in a signal handler.
CompiledCode* find_code(Address pc);

/// Each piece of registered code, once.
void for_each_code(FunctionRef<void(CompiledCode&)> visit);

}  // namespace godwit::vm

// The memory for all generated code. It is one range, so any part of it reaches any other with a 32-bit distance.
#pragma once

#include <vector>

#include "base/bits.h"
#include "base/clock.h"
#include "base/function_ref.h"

namespace godwit::vm {

class CompiledCode;

/// Throws std::system_error if the address space cannot be reserved.
void create_code_cache(std::size_t size);

/// Returns 0 if the cache is full. Asks for a major cycle when half of the room that the last one left is gone.
Address allocate_code(std::size_t size);
void free_code(Address begin, std::size_t size);

/// How long a full cache is left alone before code is compiled for it, or evicted from it, again.
inline constexpr Nanos kFullCacheRest = 5 * kNanosPerSecond;

/// Whether an allocation has failed lately, and nothing has been freed since.
bool is_code_cache_full();
std::size_t code_cache_used();

/// From now on `find_code` gives `code` for each address in it.
void register_code(CompiledCode& code);

/// All that is registered, oldest first. It stays valid until the caller's next safepoint.
std::vector<CompiledCode*> registered_code();
/// Takes the code that `is_unused` out of that list.
void unregister_code(FunctionRef<bool(CompiledCode*)> is_unused);

/// Null for any address outside compiled methods. Safe in a signal handler.
CompiledCode* find_code(Address pc);

/// Each piece of registered code that may still run. `visit` reaches no safepoint.
void for_each_code(FunctionRef<void(CompiledCode&)> visit);

}  // namespace godwit::vm

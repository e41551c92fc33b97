// Where the VM's own data comes from: `new` and the arenas.
//
// That is mimalloc, unless the address space is limited, as by `ulimit -v`. Mimalloc takes tens of MiB of it for each
// thread, so the C library's allocator serves then, and some room is kept back from the program: the VM cannot go on
// after a failed allocation of its own.
#pragma once

#include <mimalloc.h>

#include <cstdlib>

namespace godwit {

/// Chosen as the library is loaded, before anything is allocated.
extern bool uses_c_allocator;

// These three give null if there is no memory.

inline void* allocate_native(std::size_t size) { return uses_c_allocator ? std::malloc(size) : mi_malloc(size); }

inline void* allocate_native_zeroed(std::size_t size) {
  return uses_c_allocator ? std::calloc(1, size) : mi_zalloc(size);
}

inline void* allocate_native_aligned(std::size_t size, std::size_t alignment) {
  return uses_c_allocator ? std::aligned_alloc(alignment, size) : mi_malloc_aligned(size, alignment);
}

inline void free_native(void* memory) { uses_c_allocator ? std::free(memory) : mi_free(memory); }

/// In bytes, or SIZE_MAX if there is none.
std::size_t address_space_limit();

/// Whether the VM would still have room for itself if the program took this much more address space.
bool can_spare(std::size_t size);

}  // namespace godwit

// Puts every `new` in libjvm.so on our allocator. The library exports none of these, so the rest of the process keeps
// its own allocator, and memory from `new` must never be handed to `free`. A form that is missing here would bind to
// the host program's C++ runtime, so the test of exports checks that none is imported.
#include <new>

#include "base/allocator.h"
#include "base/process.h"

using godwit::allocate_native;
using godwit::allocate_native_aligned;
using godwit::free_native;

namespace {

void* or_give_up(void* memory) {
  if (memory == nullptr) godwit::out_of_native_memory();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return or_give_up(allocate_native(size)); }
void* operator new[](std::size_t size) { return or_give_up(allocate_native(size)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate_native(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate_native(size); }

void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_give_up(allocate_native_aligned(size, static_cast<std::size_t>(alignment)));
}

void operator delete(void* memory) noexcept { free_native(memory); }
void operator delete[](void* memory) noexcept { free_native(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { free_native(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { free_native(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { free_native(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  free_native(memory);
}

// The natives of Unsafe that are not single accesses, and the closing of shared memory.
//
// Unsafe names a place by a base and an offset. With a null base the offset is an address, of a static field too.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "base/allocator.h"
#include "base/mutex.h"
#include "classlib/reflection/members.h"
#include "classlib/reflection/objects.h"
#include "classlib/system/registration.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/method_entry.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::Handle;
using vm::kBuiltin;
using vm::Object;

/// The receiver of every method here.
using Unsafe = Object*;

Class& class_in(Object* mirror) { return Class::from_mirror(vm::require_non_null(mirror)); }

// Native memory is the C library's, because native code may free it.
void* allocate_memory(Unsafe, std::size_t size) { return can_spare(size) ? std::malloc(size) : nullptr; }
void* reallocate_memory(Unsafe, void* memory, std::size_t size) {
  return can_spare(size) ? std::realloc(memory, size) : nullptr;
}
void free_memory(Unsafe, void* memory) { std::free(memory); }

char* place(Handle base, Address offset) { return pointer_to<char>(address_of(base.get()) + offset); }

/// Calls `work` with the start and size of each piece, and polls between them.
template <typename Work>
void in_pieces(std::size_t size, bool backwards, Work work) {
  constexpr std::size_t kPiece = 256 * kKiB;
  for (std::size_t done = 0; done < size; done += kPiece) {
    if (done != 0) vm::Thread::current().poll();
    const std::size_t piece = std::min(kPiece, size - done);
    vm::guard_memory_access([&] { work(backwards ? size - done - piece : done, piece); });
  }
}

void set_memory(Unsafe, Handle base, Address offset, std::size_t size, std::uint8_t value) {
  in_pieces(size, false,
            [&](std::size_t start, std::size_t piece) { std::memset(place(base, offset + start), value, piece); });
}

void copy_memory(Unsafe, Handle from, Address from_offset, Handle to, Address to_offset, std::size_t size) {
  in_pieces(size, from.get() == to.get() && from_offset < to_offset, [&](std::size_t start, std::size_t piece) {
    std::memmove(place(to, to_offset + start), place(from, from_offset + start), piece);
  });
}

template <std::size_t kSize>
void swap_each(char* first, std::size_t bytes) {
  for (char* element = first; element != first + bytes; element += kSize) {
    Word value = 0;
    std::memcpy(&value, element, kSize);
    value = std::byteswap(value) >> (8 * (kWordSize - kSize));
    std::memcpy(element, &value, kSize);
  }
}

void copy_swap_memory(Unsafe unsafe, Handle from, Address from_offset, Handle to, Address to_offset, std::size_t size,
                      std::size_t element_size) {
  copy_memory(unsafe, from, from_offset, to, to_offset, size);
  in_pieces(size, false, [&](std::size_t start, std::size_t piece) {
    const auto swap = element_size == 2 ? swap_each<2> : element_size == 4 ? swap_each<4> : swap_each<8>;
    swap(place(to, to_offset + start), piece);
  });
}

template <bool kIsStatic>
Address field_offset(Unsafe, Object* reflected) {
  const vm::Field& field = field_of(vm::require_non_null(reflected));
  if (field.is(vm::Access::kStatic) != kIsStatic) vm::throw_new(vm::errors::kIllegalArgument);
  return field.offset;
}

Object* static_field_base(Unsafe unsafe, Object* reflected) {
  field_offset<true>(unsafe, reflected);
  return nullptr;
}

Address named_field_offset(Unsafe, Object* mirror, Object* name) {
  const std::string text = vm::utf8_of(vm::require_non_null(name));
  const vm::Field* field = class_in(mirror).declared_field(text);
  if (field == nullptr) vm::throw_new(vm::errors::kInternal, text);
  return field->offset;
}

Class& array_class_in(Object* mirror) {
  if (!class_in(mirror).is_array()) vm::throw_new(vm::errors::kIllegalArgument, "not an array class");
  return class_in(mirror);
}

std::int32_t array_base_offset(Unsafe, Object* mirror) {
  array_class_in(mirror);
  return vm::Array::kDataOffset;
}

std::int32_t array_index_scale(Unsafe, Object* mirror) { return 1 << array_class_in(mirror).element_shift; }

bool should_be_initialized(Unsafe, Object* mirror) { return !class_in(mirror).is_initialized(); }
void ensure_initialized(Unsafe, Object* mirror) { vm::initialize(class_in(mirror)); }

Object* allocate_instance(Unsafe, Object* mirror) {
  Class& type = class_in(mirror);
  vm::prepare_to_instantiate(type, true);
  return vm::allocate_instance(type);
}

Object* define_class(Unsafe, Object* name, vm::Array* data, std::int32_t offset, std::int32_t length, Object* loader,
                     Handle protection_domain) {
  if (offset < 0 || length < 0 || offset > data->length - length) vm::throw_new(vm::errors::kArrayIndex);
  const auto source = data->elements<std::uint8_t>().subspan(offset, length);
  const std::vector<std::uint8_t> bytes(source.begin(), source.end());
  const std::string internal_name = name == nullptr ? "" : internal_name_of(name);
  return vm::Loader::of(loader)
      .define({.name = internal_name, .bytes = bytes, .protection_domain = protection_domain})
      .mirror();
}

void throw_exception(Unsafe, Object* throwable) { vm::throw_object(vm::require_non_null(throwable)); }

void park(Unsafe, bool is_absolute, std::int64_t time) { vm::park(is_absolute, time); }
void unpark(Unsafe, Object* thread) { vm::unpark(thread); }

std::int32_t load_average(Unsafe, vm::Array* averages, std::int32_t count) {
  return getloadavg(averages->elements<double>().data(), count);
}

bool is_accessing_scoped_memory(const vm::Thread& thread) {
  constexpr int kDeepestAccess = 16;
  vm::StackWalker walker(thread);
  for (int depth = 0; depth < kDeepestAccess && walker.next(); ++depth) {
    if (walker.activation().method->has(vm::Hint::kScoped)) return true;
  }
  return false;
}

/// Java has marked a shared arena closed and is about to free it. Each access checks the mark and touches the memory
/// within one @Scoped method, so it is enough to see every thread outside those methods once.
void close_scope() {
  Mutex lock{LockRank::kLeaf};
  std::vector<const vm::Thread*> busy;
  const auto look = [&](vm::Thread& thread) {
    if (!is_accessing_scoped_memory(thread)) return;
    const Locked locked(lock);
    busy.push_back(&thread);
  };
  vm::handshake_all(look);
  while (!busy.empty()) {
    const std::vector<const vm::Thread*> suspects = std::exchange(busy, {});
    vm::handshake_some([&](vm::Thread& thread) { return std::ranges::contains(suspects, &thread); }, look);
  }
}

}  // namespace

void register_unsafe_builtins() {
  register_builtins("jdk/internal/misc/Unsafe", {
                                                    {"registerNatives", do_nothing},
                                                    {"allocateMemory0", kBuiltin<allocate_memory>},
                                                    {"reallocateMemory0", kBuiltin<reallocate_memory>},
                                                    {"freeMemory0", kBuiltin<free_memory>},
                                                    {"setMemory0", kBuiltin<set_memory>},
                                                    {"copyMemory0", kBuiltin<copy_memory>},
                                                    {"copySwapMemory0", kBuiltin<copy_swap_memory>},
                                                    {"objectFieldOffset0", kBuiltin<field_offset<false>>},
                                                    {"objectFieldOffset1", kBuiltin<named_field_offset>},
                                                    {"staticFieldOffset0", kBuiltin<field_offset<true>>},
                                                    {"staticFieldBase0", kBuiltin<static_field_base>},
                                                    {"arrayBaseOffset0", kBuiltin<array_base_offset>},
                                                    {"arrayIndexScale0", kBuiltin<array_index_scale>},
                                                    {"shouldBeInitialized0", kBuiltin<should_be_initialized>},
                                                    {"ensureClassInitialized0", kBuiltin<ensure_initialized>},
                                                    {"allocateInstance", kBuiltin<allocate_instance>},
                                                    {"defineClass0", kBuiltin<define_class>},
                                                    {"throwException", kBuiltin<throw_exception>},
                                                    {"park", kBuiltin<park>},
                                                    {"unpark", kBuiltin<unpark>},
                                                    {"getLoadAverage0", kBuiltin<load_average>},
                                                });
  register_builtins("jdk/internal/misc/ScopedMemoryAccess",
                    {{"registerNatives", do_nothing}, {"closeScope0", kBuiltin<close_scope>}});
}

}  // namespace godwit::classlib

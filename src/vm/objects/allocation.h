// The heap, and new objects. Each allocation may reach a safepoint and throw OutOfMemoryError.
#pragma once

#include <cstdint>
#include <span>

#include "gc/heap.h"
#include "vm/classes/class.h"

namespace godwit::vm {

/// Throws std::system_error if the address space cannot be reserved.
void create_heap();
gc::Heap& heap();

/// Runs no constructor, makes no check and does not initialise the class.
Object* allocate_instance(Class& type);

/// What `new` does before it allocates: InstantiationError, or InstantiationException if `reflective`, then
/// initialisation.
void prepare_to_instantiate(Class& type, bool reflective);

/// These throw NegativeArraySizeException.
Array* allocate_array(Class& array_class, std::int32_t length);
Array* allocate_array(Type primitive, std::int32_t length);
Array* allocate_multi_array(Class& array_class, std::span<const std::int32_t> lengths);

/// Assigns one if need be; never 0. No safepoint.
std::int32_t identity_hash(Object* object);
/// The same, for a contended monitor. A new hash comes from a sequence of its own, so that the luck of a race does not
/// shift the hashes that the program's other objects get.
std::int32_t monitor_hash(Object* object);

/// The bits of `Object::status`. The rest, above them, is the identity hash, or 0 if there is none yet.
inline constexpr std::uint32_t kLockedBit = 1;
inline constexpr std::uint32_t kContendedBit = 2;
inline constexpr int kHashShift = 2;

}  // namespace godwit::vm

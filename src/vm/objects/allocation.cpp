#include "vm/objects/allocation.h"

#include <limits>

#include "base/options.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/objects/allocation_hooks.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/collector_runtime.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

/// HotSpot's, which programs that probe for the limit expect.
constexpr std::int32_t kLongestArray = std::numeric_limits<std::int32_t>::max() - 2;

gc::Heap* the_heap = nullptr;

/// An array's length is left to the caller.
Object* allocate(Class& type, std::size_t size, std::int32_t length) {
  Thread& self = Thread::current();
  gc::AllocationBuffer& buffer = self.buffer;
  if (size <= buffer.end - buffer.top) [[likely]] {
    auto* object = pointer_to<Object>(std::exchange(buffer.top, buffer.top + size));
    object->shape_address = address_of(&type);
    publish([&] { return AllocatedInVm{object}; });
    return object;
  }
  const HandleScope scope;
  type.hold();
  Object* object = self.allocate(type, length);
  if (object == nullptr) throw_object(make_out_of_memory_error(kHeapSpaceMessage));
  publish([&] { return AllocatedInVm{object}; });
  publish([&] { return AllocatedSlowly{object, size}; });
  return object;
}

void require_length(std::int32_t length) {
  if (length < 0) throw_new(errors::kNegativeArraySize, std::to_string(length));
}

Array* allocate_nested(Class& array_class, std::span<const std::int32_t> lengths) {
  Array* outer = allocate_array(array_class, lengths.front());
  if (lengths.size() == 1) return outer;
  const HandleScope scope;
  const Handle array(outer);
  for (std::int32_t index = 0; index < lengths.front(); ++index) {
    Array* inner = allocate_nested(*array_class.component, lengths.subspan(1));
    array.array()->elements<gc::Slot>()[index].store(inner);
    Thread::current().poll();
  }
  return array.array();
}

/// SplitMix64. A `state` of 0 is given the next stretch of the sequence that `stretches` counts.
std::uint32_t next_random_hash(Word& state, std::atomic<Word>& stretches) {
  if (state == 0) state = (++stretches << 32U) + options().hash_seed * 0xD1342543DE82EF95U;
  Word mixed = ++state * 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
  return mixed >> (32 + kHashShift);
}

std::int32_t hash_of(Object* object, Word& state, std::atomic<Word>& stretches) {
  std::uint32_t status = object->status.load(std::memory_order_relaxed);
  while (status >> kHashShift == 0) {
    const std::uint32_t hashed = status | next_random_hash(state, stretches) << kHashShift;
    if (object->status.compare_exchange_weak(status, hashed)) status = hashed;
  }
  return static_cast<std::int32_t>(status >> kHashShift);
}

}  // namespace

void create_heap() {
  the_heap = new gc::Heap(collector_runtime(), {.initial_size = options().initial_heap_size,
                                                .max_size = options().max_heap_size,
                                                .processors = options().processors,
                                                .workers = options().collector_threads,
                                                .fixed_trigger = options().collection_trigger,
                                                .collects = !options().use_epsilon_gc,
                                                .stress = options().stress_gc,
                                                .verify = options().verify_heap});
}

gc::Heap& heap() { return *the_heap; }

Object* allocate_instance(Class& type) { return allocate(type, type.instance_size, 0); }

void prepare_to_instantiate(Class& type, bool reflective) {
  if (type.is(Access::kAbstract) || type.is_interface() || type.is_array() || type.is_primitive()) {
    throw_new({reflective ? "java/lang/InstantiationException" : "java/lang/InstantiationError"}, type.java_name());
  }
  if (&type == &known::class_class.get()) {
    throw_new(reflective ? ErrorName{"java/lang/IllegalAccessException"} : errors::kIllegalAccess, type.java_name());
  }
  if (!type.is_initialized()) initialize(type);
}

Array* allocate_array(Class& array_class, std::int32_t length) {
  require_length(length);
  if (length > kLongestArray) throw_object(make_out_of_memory_error("Requested array size exceeds VM limit"));
  auto* array = static_cast<Array*>(allocate(array_class, Array::size_for(array_class, length), length));
  array->length = length;
  return array;
}

Array* allocate_array(Type primitive, std::int32_t length) {
  return allocate_array(primitive_class(primitive).array_class(), length);
}

Array* allocate_multi_array(Class& array_class, std::span<const std::int32_t> lengths) {
  for (const std::int32_t length : lengths) require_length(length);
  return allocate_nested(array_class, lengths);
}

std::int32_t identity_hash(Object* object) {
  static std::atomic<Word> stretches = 0;
  thread_local Word state = 0;
  return hash_of(object, state, stretches);
}

std::int32_t monitor_hash(Object* object) {
  static std::atomic<Word> stretches = Word{1} << 31U;
  thread_local Word state = 0;
  return hash_of(object, state, stretches);
}

}  // namespace godwit::vm

// Objects, their tags, and the walks of the heap. A walk stops the program, and meets only reachable objects.
#include <unordered_set>

#include "jvmti/call.h"
#include "jvmti/events/allocations.h"
#include "jvmti/events/background.h"
#include "jvmti/functions/heap_reporter.h"
#include "vm/objects/allocation.h"
#include "vm/objects/heap_walk.h"
#include "vm/threads/safepoint.h"

namespace godwit::jvmti {
namespace {

using vm::Class;
using vm::Handle;
using vm::Object;

void get_size(Call&, SomeObject object, jlong& size) { size = static_cast<jlong>(object->size()); }
void get_hash(Call&, SomeObject object, jint& hash) { hash = vm::identity_hash(object.get()); }
void collect(Call&) { vm::heap().collect(); }
void get_tag(Call& call, SomeObject object, jlong& tag) { tag = call.env.tags.get(object.get()); }

void set_tag(Call& call, SomeObject object, jlong tag) {
  watch_for_freed_objects();
  call.env.tags.set(object.get(), tag);
}

void set_sampling_interval(Call&, jint bytes) {
  require(bytes >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  sampling_interval = bytes;
}

void get_tagged(Call& call, jint tag_count, const jlong& first, jint& count, jobject** objects, jlong** tags) {
  require(tag_count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::unordered_set<jlong> wanted(&first, &first + tag_count);
  require(!wanted.contains(0), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Handle> found;
  std::vector<jlong> found_tags;
  call.env.tags.for_each([&](jlong tag) { return wanted.contains(tag); },
                         [&](Object* object, jlong tag) {
                           found.emplace_back(object);
                           found_tags.push_back(tag);
                         });
  count = static_cast<jint>(found.size());
  if (objects != nullptr) call.give_all(found, count, *objects);
  if (tags != nullptr) std::ranges::copy(found_tags, call.give_array(found.size(), count, *tags).begin());
}

void walk(FunctionRef<void()> work) {
  watch_for_freed_objects();
  vm::pause_all(work);
}

const Class* class_or_null(jclass reference) { return reference == nullptr ? nullptr : &class_from(reference); }

void iterate(Call& call, jint filter, jclass only, const jvmtiHeapCallbacks& callbacks, const void* data) {
  HeapReporter reporter(call.env.tags, filter, class_or_null(only), callbacks, data);
  walk([&] { vm::for_each_reachable_object([&](Object* object) { reporter.report_object(object); }); });
}

void follow(Call& call, jint filter, jclass only, Handle start, const jvmtiHeapCallbacks& callbacks, const void* data) {
  HeapReporter reporter(call.env.tags, filter, class_or_null(only), callbacks, data);
  walk([&] { reporter.follow_references(start.get()); });
}

// The walks of JVMTI 1.0.

void iterate_instances(Call& call, const Class* type, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                       const void* data) {
  require(callback != nullptr, JVMTI_ERROR_NULL_POINTER);
  TagTable& tags = call.env.tags;
  bool goes_on = true;
  const auto report = [&](Object* object) {
    if (!goes_on || (type != nullptr && !vm::is_instance(object, *type))) return;
    jlong tag = tags.get(object);
    if ((filter & (tag == 0 ? JVMTI_HEAP_OBJECT_UNTAGGED : JVMTI_HEAP_OBJECT_TAGGED)) == 0) return;
    goes_on = callback(tags.get(Class::of(object).mirror()), static_cast<jlong>(object->size()), &tag,
                       const_cast<void*>(data)) != JVMTI_ITERATION_ABORT;
    tags.set(object, tag);
  };
  walk([&] { vm::for_each_reachable_object(report); });
}

void iterate_all(Call& call, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback, const void* data) {
  iterate_instances(call, nullptr, filter, callback, data);
}

void iterate_class(Call& call, Class& type, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback callback,
                   const void* data) {
  iterate_instances(call, &type, filter, callback, data);
}

/// FollowReferences has replaced these.
template <typename... Args>
jvmtiError not_available(jvmtiEnv*, Args...) {
  return JVMTI_ERROR_NOT_AVAILABLE;
}

}  // namespace

void add_heap_functions(FunctionTable& table) {
  using enum When;
  constexpr Capability kTags = Capability::kTagObjects;
  bind<get_size, kStarted>(table.GetObjectSize);
  bind<get_hash, kStarted>(table.GetObjectHashCode);
  bind<collect>(table.ForceGarbageCollection);
  bind<set_sampling_interval, kOnLoadOrLive, Capability::kSampledObjectAllocEvents>(table.SetHeapSamplingInterval);
  bind<get_tag, kStarted, kTags>(table.GetTag);
  bind<set_tag, kStarted, kTags>(table.SetTag);
  bind<get_tagged, kLive, kTags>(table.GetObjectsWithTags);
  bind<iterate, kLive, kTags>(table.IterateThroughHeap);
  bind<follow, kLive, kTags>(table.FollowReferences);
  bind<iterate_all, kLive, kTags>(table.IterateOverHeap);
  bind<iterate_class, kLive, kTags>(table.IterateOverInstancesOfClass);
  table.IterateOverReachableObjects = not_available;
  table.IterateOverObjectsReachableFromObject = not_available;
}

}  // namespace godwit::jvmti

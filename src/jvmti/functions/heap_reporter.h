// Tells an agent's jvmtiHeapCallbacks about objects and the references between them, inside a pause.
#pragma once

#include <map>
#include <unordered_set>

#include "jvmti/env.h"
#include "vm/classes/class.h"

namespace godwit::jvmti {

class HeapReporter : Pinned {
 public:
  HeapReporter(TagTable& tags, jint filter, const vm::Class* only, const jvmtiHeapCallbacks& callbacks,
               const void* data)
      : tags_(tags), filter_(filter), only_(only), callbacks_(callbacks), data_(const_cast<void*>(data)) {}

  /// For IterateThroughHeap.
  void report_object(vm::Object* object);
  /// From the roots, if `start` is null.
  void follow_references(vm::Object* start);

 private:
  /// The fields of a class and its superclasses, with the numbers that the specification gives them.
  using NumberedFields = std::vector<std::pair<jint, const vm::Field*>>;
  const NumberedFields& fields_of(const vm::Class& type);

  /// Runs `callback(class_tag, size, &tag)` unless a filter leaves the object out, and returns its flags.
  jint report(vm::Object* object, FunctionRef<jint(jlong, jlong, jlong*)> callback);
  void report_reference(jvmtiHeapReferenceKind kind, vm::Object* from, vm::Object* to, jint index = -1);
  void report_roots();
  void report_references_of(vm::Object* object);
  void report_fields(vm::Object* object, bool with_references);
  void report_contents(vm::Object* object);

  TagTable& tags_;
  jint filter_;
  const vm::Class* only_;
  const jvmtiHeapCallbacks& callbacks_;
  void* data_;
  bool is_aborted_ = false;
  std::map<const vm::Class*, NumberedFields> fields_;
  std::unordered_set<const vm::Object*> reached_;
  std::vector<vm::Object*> pending_;
};

}  // namespace godwit::jvmti

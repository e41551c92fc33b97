#include "jvmti/functions/heap_reporter.h"

#include <cstring>

#include "jvmti/functions/classes.h"
#include "vm/objects/allocation.h"
#include "vm/objects/heap_walk.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/thread.h"

namespace godwit::jvmti {
namespace {

using vm::Class;
using vm::Object;

jint length_of(Object* object) { return object->shape().is_array() ? static_cast<vm::Array*>(object)->length : -1; }

/// Null unless the object is a java.lang.Class.
const Class* class_mirrored_by(Object* object) {
  return &Class::of(object) == &vm::known::class_class.get() ? &Class::from_mirror(object) : nullptr;
}

Object* load_field(Object* holder, const vm::Field& field) {
  return vm::reference_in(holder, *pointer_to<gc::Slot>(address_of(holder) + field.offset));
}

}  // namespace

const HeapReporter::NumberedFields& HeapReporter::fields_of(const Class& type) {
  const auto [entry, is_new] = fields_.try_emplace(&type);
  if (!is_new) return entry->second;
  jint number = 0;
  for (const vm::ItableEntry* each = type.itable; each != nullptr && each->interface != nullptr; ++each) {
    if (each->interface != &type) number += static_cast<jint>(each->interface->fields.size());
  }
  std::vector<const Class*> lineage;
  for (const Class* each = &type; each != nullptr; each = each->super) lineage.insert(lineage.begin(), each);
  for (const Class* each : lineage) {
    for (const vm::Field& field : each->fields) entry->second.emplace_back(number++, &field);
  }
  return entry->second;
}

jint HeapReporter::report(Object* object, FunctionRef<jint(jlong, jlong, jlong*)> callback) {
  if (is_aborted_) return 0;
  const Class& type = Class::of(object);
  const jlong old_tag = tags_.get(object);
  const jlong class_tag = tags_.get(type.mirror());
  const jint traits = (old_tag != 0 ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                      (class_tag != 0 ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
  if ((traits & filter_) != 0 || (only_ != nullptr && only_ != &type)) return JVMTI_VISIT_OBJECTS;
  jlong tag = old_tag;
  const jint flags = callback(class_tag, static_cast<jlong>(object->size()), &tag);
  if (tag != old_tag) tags_.set(object, tag);
  is_aborted_ = (flags & JVMTI_VISIT_ABORT) != 0;
  return flags;
}

void HeapReporter::report_object(Object* object) {
  if (callbacks_.heap_iteration_callback != nullptr) {
    report(object, [&](jlong class_tag, jlong size, jlong* tag) {
      return callbacks_.heap_iteration_callback(class_tag, size, tag, length_of(object), data_);
    });
  }
  if (callbacks_.primitive_field_callback != nullptr) report_fields(object, false);
  report_contents(object);
}

void HeapReporter::report_contents(Object* object) {
  const Class& type = Class::of(object);
  if (type.kind == gc::ShapeKind::kPrimitiveArray && callbacks_.array_primitive_value_callback != nullptr) {
    report(object, [&](jlong class_tag, jlong size, jlong* tag) {
      return callbacks_.array_primitive_value_callback(class_tag, size, tag, length_of(object),
                                                       static_cast<jvmtiPrimitiveType>(letter_of(type.component->type)),
                                                       &object->at<char>(vm::Array::kDataOffset), data_);
    });
  } else if (&type == &vm::known::string_class.get() && callbacks_.string_primitive_value_callback != nullptr &&
             load_field(object, *type.declared_field("value")) != nullptr) {
    report(object, [&](jlong class_tag, jlong size, jlong* tag) {
      const std::u16string text = vm::utf16_of(object);
      return callbacks_.string_primitive_value_callback(
          class_tag, size, tag, reinterpret_cast<const jchar*>(text.data()), static_cast<jint>(text.size()), data_);
    });
  }
}

/// The fields of a java.lang.Class are the static ones of its class.
void HeapReporter::report_fields(Object* object, bool with_references) {
  const Class* mirrored = class_mirrored_by(object);
  const jvmtiHeapReferenceKind kind =
      mirrored != nullptr ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD;
  Object* base = mirrored != nullptr ? nullptr : object;
  for (const auto& entry : fields_of(mirrored != nullptr ? *mirrored : Class::of(object))) {
    const vm::Field& field = *entry.second;
    if (field.is(vm::Access::kStatic) ? field.holder != mirrored : mirrored != nullptr) continue;
    if (field.type == vm::Type::kRef) {
      if (with_references) report_reference(kind, object, load_field(base, field), entry.first);
    } else if (callbacks_.primitive_field_callback != nullptr) {
      report(object, [&](jlong class_tag, jlong /*size*/, jlong* tag) {
        jvmtiHeapReferenceInfo info{};
        info.field.index = entry.first;
        jvalue value{};
        std::memcpy(&value, pointer_to<void>(address_of(base) + field.offset), 1U << size_shift_of(field.type));
        return callbacks_.primitive_field_callback(kind, &info, class_tag, tag, value,
                                                   static_cast<jvmtiPrimitiveType>(letter_of(field.type)), data_);
      });
    }
  }
}

void HeapReporter::report_reference(jvmtiHeapReferenceKind kind, Object* from, Object* to, jint index) {
  if (to == nullptr) return;
  const jint flags = report(to, [&](jlong class_tag, jlong size, jlong* tag) -> jint {
    if (callbacks_.heap_reference_callback == nullptr) return JVMTI_VISIT_OBJECTS;
    jvmtiHeapReferenceInfo info{};
    info.field.index = index;  // An array's index is in the same place.
    const jlong old_referrer_tag = from == nullptr ? 0 : tags_.get(from);
    jlong referrer_tag = old_referrer_tag;
    jlong* referrer = from == to ? tag : &referrer_tag;
    const jint result = callbacks_.heap_reference_callback(
        kind, index < 0 ? nullptr : &info, class_tag, from == nullptr ? 0 : tags_.get(Class::of(from).mirror()), size,
        tag, from == nullptr ? nullptr : referrer, length_of(to), data_);
    if (referrer_tag != old_referrer_tag) tags_.set(from, referrer_tag);
    return result;
  });
  if ((flags & JVMTI_VISIT_OBJECTS) != 0 && reached_.insert(to).second) pending_.push_back(to);
}

/// Static fields are among the VM's roots too, but an agent is told of them as fields.
void HeapReporter::report_roots() {
  std::unordered_set<Address> of_classes;
  for (const vm::Handle mirror : loaded_classes()) {
    const Class& type = Class::from_mirror(mirror.get());
    of_classes.insert(address_of(type.mirror_slot));
    for (const vm::Field& field : type.fields) {
      if (field.is(vm::Access::kStatic)) of_classes.insert(field.offset);
    }
    if (!type.is_mortal()) report_reference(JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, nullptr, mirror.get());
  }
  vm::heap().strong_roots().for_each_chunk([&](std::span<gc::Slot> slots) {
    for (gc::Slot& slot : slots) {
      if (!of_classes.contains(address_of(&slot))) report_reference(JVMTI_HEAP_REFERENCE_OTHER, nullptr, slot.load());
    }
  });
  vm::heap().native_roots().for_each_chunk([&](std::span<gc::Slot> slots) {
    for (gc::Slot& slot : slots) report_reference(JVMTI_HEAP_REFERENCE_JNI_GLOBAL, nullptr, slot.load());
  });
}

void HeapReporter::report_references_of(Object* object) {
  if (const Class* type = class_mirrored_by(object)) {
    if (type->file == nullptr) return;
    if (type->super != nullptr && type->super->super != nullptr) {
      report_reference(JVMTI_HEAP_REFERENCE_SUPERCLASS, object, type->super->mirror());
    }
    report_reference(JVMTI_HEAP_REFERENCE_CLASS_LOADER, object, type->loader->object());
    for (const Class* each : type->direct_interfaces)
      report_reference(JVMTI_HEAP_REFERENCE_INTERFACE, object, each->mirror());
  } else {
    report_reference(JVMTI_HEAP_REFERENCE_CLASS, object, Class::of(object).mirror());
  }
  if (object->shape().kind == gc::ShapeKind::kReferenceArray) {
    jint index = 0;
    for (gc::Slot& element : static_cast<vm::Array*>(object)->elements<gc::Slot>()) {
      report_reference(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, object, element.load(), index++);
    }
  }
  report_fields(object, true);
  report_contents(object);
}

void HeapReporter::follow_references(Object* start) {
  if (start != nullptr) {
    reached_.insert(start);
    pending_.push_back(start);
  } else {
    for (vm::Thread* thread : vm::paused_threads()) {
      report_reference(JVMTI_HEAP_REFERENCE_THREAD, nullptr, thread->carrier_thread);
      thread->visit_roots([&](Object*& object) { report_reference(JVMTI_HEAP_REFERENCE_OTHER, nullptr, object); });
    }
    report_roots();
  }
  while (!pending_.empty() && !is_aborted_) {
    Object* object = pending_.back();
    pending_.pop_back();
    report_references_of(object);
  }
}

}  // namespace godwit::jvmti

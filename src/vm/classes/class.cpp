#include "vm/classes/class.h"

#include "base/text/format.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/known.h"

namespace godwit::vm {

Class& Class::from_mirror(Object* mirror) { return *known::mirror_class.get(mirror); }

bool Class::is_record() const {
  return file != nullptr && file->has_record_attribute && is(Access::kFinal) && super->name == "java/lang/Record";
}

bool Class::is_subtype_by_search(const Class& other) const {
  if (this == &other) return true;
  if (other.is_interface()) {
    for (const ItableEntry* entry = itable; entry->interface != nullptr; ++entry) {
      if (entry->interface == &other) return true;
    }
    return false;
  }
  if (other.is_array()) return is_array() && component->is_subtype_of(*other.component);
  for (const Class* ancestor = super; ancestor != nullptr; ancestor = ancestor->super) {
    if (ancestor == &other) return true;
  }
  return false;
}

Method* Class::declared_method(std::string_view method_name, std::string_view descriptor) const {
  return method_index.find(MemberKey::of_method(method_name, descriptor));
}

Field* Class::declared_field(std::string_view field_name, std::string_view descriptor) const {
  return field_index.find(MemberKey::of_field(field_name, descriptor));
}

const Class& Class::element() const { return is_array() ? component->element() : *this; }

std::string Class::java_name() const {
  std::string text = dotted(name);
  if (element().is_hidden) text[text.rfind('+')] = '/';
  return text;
}

bool Field::is_trusted_final() const {
  return is(Access::kFinal) && (is(Access::kStatic) || holder->is_hidden || holder->is_record());
}

bool Method::is_hidden() const { return has(Hint::kHidden) || holder->is_hidden; }

int Method::line_at(Bci bci) const {
  if (is(Access::kNative)) return -2;
  if (info->code == nullptr) return -1;
  // The table is in no particular order. Of entries that start at the same place, HotSpot takes the first for that
  // very instruction and the last for those after it.
  const LineNumber* nearest = nullptr;
  for (const LineNumber& entry : info->code->lines) {
    if (entry.start == bci) return entry.line;
    if (entry.start < bci && (nearest == nullptr || entry.start >= nearest->start)) nearest = &entry;
  }
  return nearest == nullptr ? -1 : nearest->line;
}

std::string Method::describe() const {
  return source_signature(format("{}.{}", holder->java_name(), name()), descriptor());
}

}  // namespace godwit::vm

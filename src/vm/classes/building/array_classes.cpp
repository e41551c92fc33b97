// The classes that have no class file: primitive types and arrays.
#include <utility>

#include "base/fatal.h"
#include "base/text/format.h"
#include "vm/classes/building/builder.h"
#include "vm/classes/building/class_space.h"
#include "vm/classes/building/mirror.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"

namespace godwit::vm {
namespace {

using enum Access;

constexpr std::uint16_t kAbstractAndFinal = mask_of(kAbstract, kFinal);

constinit std::array<Class*, kTypeCount> primitive_classes{};

// Shared by all arrays. Neither interface has a method.
constinit std::array<Class*, 2> array_interfaces{};
constinit std::array<ItableEntry, 3> array_itable{};

std::string_view array_name_of(const Class& component) {
  std::string name;
  if (component.is_primitive()) {
    name = {'[', letter_of(component.type)};
  } else {
    name = component.is_array() ? format("[{}", component.name) : format("[L{};", component.name);
  }
  auto* text = static_cast<char*>(component.allocate(name.size() + 1));
  return {text, name.copy(text, name.size())};
}

/// The parent in the display: see `Class::display`. Null for Object and primitives.
Class* display_parent_of(Class& type);

Class& display_parent_of_array_of(Class& component) {
  Class* parent = display_parent_of(component);
  return parent == nullptr ? known::object_class.get() : parent->array_class();
}

Class* display_parent_of(Class& type) {
  if (type.is_array()) return &display_parent_of_array_of(*type.component);
  // Ancestors too deep for the display add nothing to it, and their arrays need not be made.
  Class* parent = type.super;
  while (parent != nullptr && parent->display_index == Class::kNotInDisplay) parent = parent->super;
  return parent;
}

Class& build_array_class(Class& component) {
  const Class& parent = display_parent_of_array_of(component);
  Class& object = known::object_class.get();
  Class& array = allocate_class({object.vtable(), object.vtable_length}, component.is_mortal());
  array.kind = component.is_primitive() ? gc::ShapeKind::kPrimitiveArray : gc::ShapeKind::kReferenceArray;
  array.element_shift = size_shift_of(component.type);
  array.component = &component;
  array.name = array_name_of(component);
  array.access.bits = (component.access.bits & mask_of(kPublic)) | kAbstractAndFinal;
  array.modifiers = (component.modifiers & mask_of(kPublic, kProtected, kPrivate)) | kAbstractAndFinal;
  array.loader = component.loader;
  array.package = component.package;
  array.super = &object;
  array.direct_interfaces = array_interfaces;
  array.itable = array_itable.data();
  fill_display(array, &parent, component.is_primitive() || component.display_index != Class::kNotInDisplay);
  return array;
}

}  // namespace

void create_primitive_classes() {
  Loader& boot = Loader::boot();
  array_interfaces = {&boot.load("java/lang/Cloneable"), &boot.load("java/io/Serializable")};
  array_itable = {{{array_interfaces[0], nullptr}, {array_interfaces[1], nullptr}, {}}};
  for (int index = 0; index < static_cast<int>(Type::kRef); ++index) {
    Class& primitive = allocate_class({}, false);
    primitive.type = static_cast<Type>(index);
    primitive.name = keyword_of(primitive.type);
    primitive.access.bits = mask_of(kPublic) | kAbstractAndFinal;
    primitive.modifiers = primitive.access.bits;
    primitive.loader = &boot;
    primitive.itable = &array_itable.back();
    primitive.state = ClassState::kInitialized;
    primitive_classes[index] = &primitive;
    boot.adopt(primitive, nullptr);
  }
}

Class& primitive_class(Type type) {
  GW_ASSERT(type != Type::kRef);
  return *primitive_classes[std::to_underlying(type)];
}

Class& Class::array_class() {
  Class* existing = existing_array_class();
  if (existing != nullptr) return *existing;
  if (type == Type::kVoid) throw_new(errors::kIllegalArgument);
  const HandleScope scope;
  hold();
  Class& array = build_array_class(*this);
  loader->adopt(array, nullptr);
  create_mirror(array);
  keep_alive(array);
  array.state = ClassState::kInitialized;
  return known_array_class.compare_exchange_strong(existing, &array) ? array : *existing;
}

}  // namespace godwit::vm

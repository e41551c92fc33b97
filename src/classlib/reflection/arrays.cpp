#include "classlib/reflection/arrays.h"

#include <vector>

#include "classlib/jni/functions.h"
#include "classlib/reflection/conversion.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Array;
using vm::Class;
using vm::Object;
using vm::Type;
using vm::errors::kIllegalArgument;

constexpr std::size_t kMaxDimensions = 255;

/// libjava names a primitive type as the instruction `newarray` does.
Type type_of_code(int code) { return vm::type_of("ZCFDBSIJ"[code - 4]); }

Array* checked_array(Object* object) {
  if (!vm::require_non_null(object)->shape().is_array()) vm::throw_new(kIllegalArgument, "Argument is not an array");
  return static_cast<Array*>(object);
}

struct Element {
  const Class& type;
  Address address;
};

Element element_of(Object* object, jint index) {
  Array* array = checked_array(object);
  if (index < 0 || index >= array->length) vm::throw_new(vm::errors::kArrayIndex);
  const Class& type = Class::of(array);
  return {*type.component,
          address_of(array) + Array::kDataOffset + (static_cast<Address>(index) << type.element_shift)};
}

Element primitive_element_of(Object* object, jint index) {
  if (checked_array(object)->shape().kind != gc::ShapeKind::kPrimitiveArray) {
    vm::throw_new(kIllegalArgument, "Argument is not an array of primitive type");
  }
  return element_of(object, index);
}

Class& array_class_of(Class& component, std::span<const std::int32_t> lengths) {
  for (const std::int32_t length : lengths) {
    if (length < 0) vm::throw_new(vm::errors::kNegativeArraySize, std::to_string(length));
  }
  if (component.type == Type::kVoid || component.name.find_first_not_of('[') + lengths.size() > kMaxDimensions) {
    vm::throw_new(kIllegalArgument);
  }
  Class* type = &component;
  for (std::size_t i = 0; i < lengths.size(); ++i) type = &type->array_class();
  return *type;
}

}  // namespace

std::int32_t reflected_length(Object* array) { return checked_array(array)->length; }

Object* new_reflected_array(Object* component_mirror, std::int32_t length) {
  Class& component = Class::from_mirror(vm::require_non_null(component_mirror));
  return vm::allocate_array(array_class_of(component, {&length, 1}), length);
}

GW_EXPORT jint JVM_GetArrayLength(JNIEnv*, jobject array) {
  return enter_vm([&] { return reflected_length(object_of(array)); });
}

GW_EXPORT jobject JVM_NewArray(JNIEnv*, jclass component, jint length) {
  return enter_vm([&] { return new_reflected_array(object_of(component), length); });
}

GW_EXPORT jobject JVM_NewMultiArray(JNIEnv*, jclass component, jintArray dimensions) {
  return enter_vm([&] {
    const auto given = checked_array(object_of(dimensions))->elements<std::int32_t>();
    Class& type = class_of(component);
    if (given.empty() || given.size() > kMaxDimensions) vm::throw_new(kIllegalArgument);
    const std::vector lengths(given.begin(), given.end());  // The array may move.
    return vm::allocate_multi_array(array_class_of(type, lengths), lengths);
  });
}

GW_EXPORT jobject JVM_GetArrayElement(JNIEnv*, jobject array, jint index) {
  return enter_vm([&] {
    const Element element = element_of(object_of(array), index);
    return vm::box(element.type.type, vm::load_value(element.type.type, element.address));
  });
}

GW_EXPORT void JVM_SetArrayElement(JNIEnv*, jobject array, jint index, jobject reference) {
  enter_vm([&] {
    const Element element = element_of(object_of(array), index);
    const Type type = element.type.type;
    Object* value = object_of(reference);
    if (type == Type::kRef && value != nullptr && !vm::is_instance(value, element.type)) {
      vm::throw_new(kIllegalArgument, "array element type mismatch");
    }
    vm::store_value(type, element.address, type == Type::kRef ? address_of(value) : unbox_and_widen(value, type));
  });
}

GW_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv*, jobject array, jint index, jint wanted_code) {
  return std::bit_cast<jvalue>(enter_vm([&] {
    const Element element = primitive_element_of(object_of(array), index);
    return widen({element.type.type, vm::load_value(element.type.type, element.address)}, type_of_code(wanted_code));
  }));
}

GW_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv*, jobject array, jint index, jvalue value, unsigned char code) {
  enter_vm([&] {
    const Element element = primitive_element_of(object_of(array), index);
    const vm::Unboxed given{type_of_code(code), from_native(type_of_code(code), std::bit_cast<Word>(value))};
    vm::store_value(element.type.type, element.address, widen(given, element.type.type));
  });
}

}  // namespace godwit::classlib

#include "vm/objects/boxing.h"

#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::vm {
namespace {

struct Wrapper {
  constexpr Wrapper(Type wrapped, std::string_view class_name)
      : type(wrapped), name(class_name), wrapper(class_name), value(class_name, "value") {}

  Type type;
  std::string_view name;
  KnownClass wrapper;
  KnownFieldBase value;
};

/// In the order of Type.
constinit std::array<Wrapper, 8> wrappers{{
    {Type::kBoolean, "java/lang/Boolean"},
    {Type::kByte, "java/lang/Byte"},
    {Type::kChar, "java/lang/Character"},
    {Type::kShort, "java/lang/Short"},
    {Type::kInt, "java/lang/Integer"},
    {Type::kLong, "java/lang/Long"},
    {Type::kFloat, "java/lang/Float"},
    {Type::kDouble, "java/lang/Double"},
}};

template <typename T>
Word load_as(Address address) {
  return to_word(pointer_to<std::atomic<T>>(address)->load(std::memory_order_acquire));
}

template <typename T>
void store_as(Address address, Word value) {
  pointer_to<std::atomic<T>>(address)->store(static_cast<T>(value), std::memory_order_release);
}

}  // namespace

Object* box(Type type, Word value) {
  if (type == Type::kVoid) return nullptr;
  if (type == Type::kRef) return from_word<Object*>(value);
  Wrapper& entry = wrappers[static_cast<int>(type) - static_cast<int>(Type::kBoolean)];
  Object* object = allocate_instance(entry.wrapper.initialized());
  store_value(type, address_of(object) + entry.value.field().offset, value);
  return object;
}

// By name, which loads no class: only the boot loader can define one in java.lang.
Unboxed unbox(Object* object) {
  for (Wrapper& entry : wrappers) {
    if (object != nullptr && Class::of(object).name == entry.name) {
      return {entry.type, load_value(entry.type, address_of(object) + entry.value.field().offset)};
    }
  }
  return {Type::kVoid, 0};
}

Word load_value(Type type, Address address) {
  switch (type) {
    case Type::kVoid: return 0;
    case Type::kBoolean: return load_as<std::uint8_t>(address);
    case Type::kByte: return load_as<std::int8_t>(address);
    case Type::kChar: return load_as<std::uint16_t>(address);
    case Type::kShort: return load_as<std::int16_t>(address);
    case Type::kInt:
    case Type::kFloat: return load_as<std::uint32_t>(address);
    case Type::kLong:
    case Type::kDouble: return load_as<Word>(address);
    case Type::kRef: break;
  }
  return to_word(pointer_to<gc::Slot>(address)->load());
}

void store_value(Type type, Address address, Word value) {
  switch (type) {
    case Type::kVoid: return;
    case Type::kBoolean: return store_as<std::uint8_t>(address, value & 1U);
    case Type::kByte: return store_as<std::uint8_t>(address, value);
    case Type::kChar:
    case Type::kShort: return store_as<std::uint16_t>(address, value);
    case Type::kInt:
    case Type::kFloat: return store_as<std::uint32_t>(address, value);
    case Type::kLong:
    case Type::kDouble: return store_as<Word>(address, value);
    case Type::kRef: return pointer_to<gc::Slot>(address)->store(from_word<Object*>(value));
  }
}

}  // namespace godwit::vm

#include "classlib/reflection/objects.h"

#include <algorithm>

#include "vm/classfile/modified_utf8.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownMethod new_direct_buffer{"java/nio/DirectByteBuffer", "<init>", "(JJ)V"};
constinit vm::KnownField<char*> buffer_address{"java/nio/Buffer", "address"};
constinit vm::KnownField<std::uint32_t> buffer_capacity{"java/nio/Buffer", "capacity"};

}  // namespace

vm::Object* make_array(vm::Class& component, std::size_t length, FunctionRef<vm::Object*(std::size_t)> make_element) {
  const vm::Handle array(vm::allocate_array(component.array_class(), static_cast<std::int32_t>(length)));
  for (std::size_t index = 0; index < length; ++index) {
    const vm::HandleScope scope;
    vm::Object* element = make_element(index);
    array.array()->elements<gc::Slot>()[index].store(element);
  }
  return array.get();
}

vm::Object* make_class_array(std::span<vm::Class* const> classes) {
  return map_to_array(vm::known::class_class, classes, [](const vm::Class* type) { return type->mirror(); });
}

vm::Handle make_text(std::string_view text) { return vm::Handle(vm::make_string(vm::from_standard_utf8(text))); }

vm::Object* make_direct_buffer(void* memory, std::int64_t size) {
  return new_direct_buffer.construct(address_of(memory), size).get();
}

std::span<char> memory_of(vm::Object* buffer) { return {buffer_address.get(buffer), buffer_capacity.get(buffer)}; }

std::string internal_name_of(vm::Object* dotted_name) {
  std::string name = vm::utf8_of(vm::require_non_null(dotted_name));
  std::ranges::replace(name, '.', '/');
  return name;
}

vm::Object* make_attribute_bytes(vm::Bytes attribute) {
  if (attribute.data() == nullptr) return nullptr;
  vm::Array* array = vm::allocate_array(vm::Type::kByte, static_cast<std::int32_t>(attribute.size()));
  std::ranges::copy(attribute, array->elements<std::uint8_t>().begin());
  return array;
}

vm::Object* intern_constant(const vm::Class& type, vm::PoolIndex index) {
  return index == 0 ? nullptr : vm::intern(type.file->pool.utf8(index));
}

vm::PoolIndex checked_index(const vm::Class& type, std::int32_t index, std::initializer_list<vm::Tag> tags) {
  const vm::ConstantPool& pool = type.file->pool;
  if (index <= 0 || std::cmp_greater_equal(index, pool.entries.size())) {
    vm::throw_new(vm::errors::kIllegalArgument, "Constant pool index out of bounds");
  }
  if (!std::ranges::contains(tags, pool.tag(index))) {
    vm::throw_new(vm::errors::kIllegalArgument, "Wrong type at constant pool index");
  }
  return static_cast<vm::PoolIndex>(index);
}

}  // namespace godwit::classlib

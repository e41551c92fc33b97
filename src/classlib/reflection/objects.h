// Arrays, strings and buffers made from the VM's data. Each of these may reach a safepoint and throw JavaException.
#pragma once

#include <iterator>

#include "base/function_ref.h"
#include "vm/objects/known.h"

namespace godwit::classlib {

/// Calls `make_element` with each index, in a HandleScope of its own.
vm::Object* make_array(vm::Class& component, std::size_t length, FunctionRef<vm::Object*(std::size_t)> make_element);

/// An array with one element made from each item.
template <typename Range, typename MakeElement>
vm::Object* map_to_array(vm::KnownClass& component, const Range& items, MakeElement make_element) {
  return make_array(component.get(), std::size(items), [&](std::size_t index) { return make_element(items[index]); });
}

vm::Object* make_class_array(std::span<vm::Class* const> classes);

/// A string of text that may come from outside the VM, and so be in standard UTF-8.
vm::Handle make_text(std::string_view text);

vm::Object* make_direct_buffer(void* memory, std::int64_t size);
/// The memory of a direct buffer. No safepoint.
std::span<char> memory_of(vm::Object* buffer);

/// The name of a class or a package, from a string with dots to the form with slashes.
std::string internal_name_of(vm::Object* dotted_name);

/// Null for an absent attribute.
vm::Object* make_attribute_bytes(vm::Bytes attribute);

/// The interned text of a Utf8 constant. Null for index 0.
vm::Object* intern_constant(const vm::Class& type, vm::PoolIndex index);

/// Throws IllegalArgumentException unless the class has a constant at `index` with one of these tags.
vm::PoolIndex checked_index(const vm::Class& type, std::int32_t index, std::initializer_list<vm::Tag> tags);

}  // namespace godwit::classlib

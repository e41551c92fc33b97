// System.arraycopy and Object.clone.

#include <algorithm>
#include <cstring>

#include "base/text/format.h"
#include "classlib/routines/routines.h"
#include "vm/code/builtins.h"
#include "vm/code/routines.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/finalizers.h"
#include "vm/objects/known.h"
#include "vm/threads/thread.h"

namespace godwit::classlib {
namespace {

using vm::Array;
using vm::Class;
using vm::Handle;
using vm::Object;
namespace errors = vm::errors;

constinit vm::KnownClass cloneable{"java/lang/Cloneable"};

/// A longer copy polls between pieces of this size, so that it delays no safepoint.
constexpr std::size_t kPieceBytes = 128 * kKiB;

bool is_in_bounds(Array* from, std::int32_t from_index, Array* to, std::int32_t to_index, std::int32_t count) {
  return (from_index | to_index | count) >= 0 && from_index <= from->length - count && to_index <= to->length - count;
}

/// Of elements that need no check. No safepoint.
[[gnu::always_inline]] inline void copy_piece(Object* from, std::size_t from_index, Object* to, std::size_t to_index,
                                              std::size_t count) {
  const gc::Shape& shape = from->shape();
  auto* source = &from->at<std::byte>(Array::kDataOffset + (from_index << shape.element_shift));
  auto* target = &to->at<std::byte>(Array::kDataOffset + (to_index << shape.element_shift));
  if (shape.kind == gc::ShapeKind::kReferenceArray) {
    gc::copy_slots(reinterpret_cast<gc::Slot*>(source), reinterpret_cast<gc::Slot*>(target), count);
  } else {
    std::memmove(target, source, count << shape.element_shift);
  }
}

[[gnu::noinline]] void copy_in_pieces(Handle from, std::size_t from_index, Handle to, std::size_t to_index,
                                      std::size_t count) {
  const std::size_t most = kPieceBytes >> from->shape().element_shift;
  const bool backwards = from.get() == to.get() && from_index < to_index;
  for (std::size_t done = 0; done < count; done += most) {
    const std::size_t piece = std::min(most, count - done);
    const std::size_t start = backwards ? count - done - piece : done;
    copy_piece(from.get(), from_index + start, to.get(), to_index + start, piece);
    vm::Thread::current().poll();
  }
}

void copy_elements(Object* from, std::size_t from_index, Object* to, std::size_t to_index, std::size_t count) {
  if (count << from->shape().element_shift <= kPieceBytes) return copy_piece(from, from_index, to, to_index, count);
  copy_in_pieces(Handle(from), from_index, Handle(to), to_index, count);
}

// The messages are HotSpot's.

std::string element_kind(const Class& array) {
  return array.component->is_primitive() ? array.component->java_name() : "object array";
}

void check_array_types(const Class& source, const Class& target) {
  for (const auto& [type, role] : {std::pair(&source, "source"), std::pair(&target, "destination")}) {
    if (!type->is_array()) {
      vm::throw_new(errors::kArrayStore, format("arraycopy: {} type {} is not an array", role, type->java_name()));
    }
  }
  if (source.component->type != target.component->type) {
    vm::throw_new(errors::kArrayStore, format("arraycopy: type mismatch: can not copy {}[] into {}[]",
                                              element_kind(source), element_kind(target)));
  }
}

[[noreturn]] void throw_out_of_bounds(Array* from, std::int64_t from_index, Array* to, std::int64_t to_index,
                                      std::int64_t count) {
  const auto describe = [](std::string_view what, std::int64_t index, Array* array) {
    return format("arraycopy: {} index {} out of bounds for {}[{}]", what, index, element_kind(Class::of(array)),
                  array->length);
  };
  if (from_index < 0) vm::throw_new(errors::kArrayIndex, describe("source", from_index, from));
  if (to_index < 0) vm::throw_new(errors::kArrayIndex, describe("destination", to_index, to));
  if (count < 0) vm::throw_new(errors::kArrayIndex, format("arraycopy: length {} is negative", count));
  vm::throw_new(errors::kArrayIndex, from_index + count > from->length
                                         ? describe("last source", from_index + count, from)
                                         : describe("last destination", to_index + count, to));
}

[[noreturn]] void throw_wrong_element(const Class& source, const Class& target) {
  if (!target.is_subtype_of(source)) {
    vm::throw_new(errors::kArrayStore, format("arraycopy: type mismatch: can not copy {}[] into {}[]",
                                              source.java_name(), target.java_name()));
  }
  vm::throw_new(errors::kArrayStore,
                format("arraycopy: element type mismatch: can not cast one of the elements of {}[] "
                       "to the type of the destination array, {}",
                       source.java_name(), target.java_name()));
}

/// Returns false, having copied nothing, if the element does not fit.
bool copy_if_fitting(Array* from, std::size_t from_index, Array* to, std::size_t to_index) {
  Object* element = from->elements<gc::Slot>()[from_index].load();
  if (element != nullptr && !vm::is_instance(element, *Class::of(to).component)) return false;
  to->elements<gc::Slot>()[to_index].store(element);
  return true;
}

[[gnu::noinline]] void copy_checking_each(Handle from, std::size_t from_index, Handle to, std::size_t to_index,
                                          std::size_t count) {
  vm::Thread& thread = vm::Thread::current();
  for (std::size_t i = 0; i < count; ++i) {
    if (!copy_if_fitting(from.array(), from_index + i, to.array(), to_index + i)) {
      throw_wrong_element(*Class::of(from.get()).component, *Class::of(to.get()).component);
    }
    thread.poll();
  }
}

void array_copy(Array* from, std::int32_t from_index, Array* to, std::int32_t to_index, std::int32_t count) {
  const Class& source = Class::of(vm::require_non_null(from));
  const Class& target = Class::of(vm::require_non_null(to));
  const bool is_same_kind = &source == &target && source.is_array();
  if (!is_same_kind) [[unlikely]] {
    check_array_types(source, target);
  }
  if (!is_in_bounds(from, from_index, to, to_index, count)) throw_out_of_bounds(from, from_index, to, to_index, count);
  if (is_same_kind || source.is_subtype_of(target)) return copy_elements(from, from_index, to, to_index, count);
  copy_checking_each(Handle(from), from_index, Handle(to), to_index, count);
}

/// What it has copied before it declines, `array_copy` copies again.
vm::Done copy_quickly(Array* from, std::int32_t from_index, Array* to, std::int32_t to_index, std::int32_t count) {
  if (from == nullptr || to == nullptr) return std::nullopt;
  const Class& source = Class::of(from);
  const Class& target = Class::of(to);
  if (!source.is_array() || source.kind != target.kind || !is_in_bounds(from, from_index, to, to_index, count) ||
      static_cast<std::size_t>(count) << source.element_shift > kPieceBytes) {
    return std::nullopt;
  }
  if (&source == &target || source.is_subtype_of(target)) {
    copy_piece(from, from_index, to, to_index, count);
    return true;
  }
  if (source.kind != gc::ShapeKind::kReferenceArray) return std::nullopt;
  for (std::int32_t i = 0; i < count; ++i) {
    if (!copy_if_fitting(from, from_index + i, to, to_index + i)) return std::nullopt;
  }
  return true;
}

Object* clone_instance(Class& type, Handle original) {
  if (!type.is_subtype_of(cloneable.get()) || type.reference_kind != gc::ReferenceKind::kNone) {
    vm::throw_new({"java/lang/CloneNotSupportedException"}, type.java_name());
  }
  Object* copy = vm::allocate_instance(type);
  // A reference is never copied as raw bits: the collector may be reading the new object already.
  const std::span<const std::uint32_t> references = type.reference_offsets;
  for (std::uint32_t offset = sizeof(Object); offset < type.instance_size; offset += kWordSize) {
    if (std::ranges::contains(references, offset)) {
      copy->at<gc::Slot>(offset).store(original->at<gc::Slot>(offset).load());
    } else {
      copy->at<Word>(offset) = original->at<Word>(offset);
    }
  }
  if (!type.has_finalizer) return copy;
  const Handle finalizable(copy);
  vm::register_finalizer(finalizable);
  return finalizable.get();
}

Object* clone(Handle original) {
  Class& type = Class::of(original.get());
  if (!type.is_array()) return clone_instance(type, original);
  const Handle copy(vm::allocate_array(type, original.array()->length));
  copy_elements(original.get(), 0, copy.get(), 0, original.array()->length);
  return copy.get();
}

}  // namespace

void register_copying() {
  vm::register_builtin("java/lang/System", "arraycopy", {}, vm::kBuiltin<array_copy>);
  vm::register_routine("java/lang/System", "arraycopy", {}, vm::kRoutine<copy_quickly, vm::Effect::kWritesArrays>);
  vm::register_builtin("java/lang/Object", "clone", {}, vm::kBuiltin<clone>);
}

}  // namespace godwit::classlib

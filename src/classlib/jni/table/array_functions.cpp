// JNI's access to arrays. Native code gets a copy of the elements, except in a critical section, which pins the array.
#include <algorithm>
#include <cstdlib>

#include "base/text/format.h"
#include "classlib/jni/functions.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Array;

Array* array_of(jarray reference) { return static_cast<Array*>(vm::require_non_null(object_of(reference))); }

template <typename T>
std::span<T> region_of(jarray reference, jsize start, jsize length) {
  Array* array = array_of(reference);
  if (length < 0) vm::throw_new(vm::errors::kArrayIndex, format("Length {} is negative", length));
  if (start < 0 || start > array->length - length) {
    vm::throw_new(vm::errors::kArrayIndex, format("Array region {}..{} out of bounds for length {}", start,
                                                  std::int64_t{start} + length, array->length));
  }
  return array->elements<T>().subspan(start, length);
}

/// To or from the array. For a long copy it is pinned and the thread is safe, so that no safepoint has to wait.
template <typename T>
void copy_elements(jarray reference, const T* from, std::size_t count, T* to) {
  constexpr std::size_t kLongestWhileRunning = 128 * kKiB;
  if (count * sizeof(T) <= kLongestWhileRunning) {
    std::copy_n(from, count, to);
    return;
  }
  const vm::Handle array(array_of(reference));
  vm::heap().pin(array.get());
  {
    const vm::BlockedScope blocked;
    std::copy_n(from, count, to);
  }
  vm::heap().unpin(array.get());
}

template <vm::Type kType, typename T, typename Reference>
struct PrimitiveArrayFunctions {
  static Reference make(JNIEnv*, jsize length) {
    return enter_vm([&] { return vm::allocate_array(kType, length); });
  }

  static T* get_elements(JNIEnv*, Reference array, jboolean* is_copy) {
    return enter_vm([&] {
      const std::span<T> elements = array_of(array)->template elements<T>();
      auto* copy = static_cast<T*>(allocate_for_native(elements.size_bytes(), is_copy));
      copy_elements(array, elements.data(), elements.size(), copy);
      return copy;
    });
  }

  static void release_elements(JNIEnv*, Reference array, T* copy, jint mode) {
    if (mode != JNI_ABORT) {
      enter_vm([&] {
        const std::span<T> elements = array_of(array)->template elements<T>();
        copy_elements(array, copy, elements.size(), elements.data());
      });
    }
    if (mode != JNI_COMMIT) std::free(copy);
  }

  static void get_region(JNIEnv*, Reference array, jsize start, jsize length, T* buffer) {
    enter_vm([&] { copy_elements(array, region_of<T>(array, start, length).data(), length, buffer); });
  }

  static void set_region(JNIEnv*, Reference array, jsize start, jsize length, const T* buffer) {
    enter_vm([&] { copy_elements(array, buffer, length, region_of<T>(array, start, length).data()); });
  }
};

gc::Slot& element_of(Array* array, jsize index) {
  if (index < 0 || index >= array->length) {
    vm::throw_new(vm::errors::kArrayIndex, format("Index {} out of bounds for length {}", index, array->length));
  }
  return array->elements<gc::Slot>()[index];
}

jobjectArray new_object_array(JNIEnv*, jsize length, jclass component, jobject initial) {
  return enter_vm([&] {
    const vm::Handle array(vm::allocate_array(class_of(component).array_class(), length));
    const vm::Handle value = handle_of(initial);
    for (jsize index = 0; value && index < length; ++index) {
      array.array()->elements<gc::Slot>()[index].store(value.get());
      vm::Thread::current().poll();
    }
    return array.get();
  });
}

void set_object_element(JNIEnv*, jobjectArray reference, jsize index, jobject element) {
  enter_vm([&] {
    Array* array = array_of(reference);
    gc::Slot& slot = element_of(array, index);
    vm::Object* value = object_of(element);
    const vm::Class& type = vm::Class::of(array);
    if (value != nullptr && !vm::is_instance(value, *type.component)) {
      std::string place = vm::source_name(type.name);
      place.insert(place.find('[') + 1, std::to_string(index));
      vm::throw_new(vm::errors::kArrayStore,
                    format("type mismatch: can not store {} to {}", vm::Class::of(value).java_name(), place));
    }
    slot.store(value);
  });
}

void* enter_critical(JNIEnv*, jarray reference, jboolean* is_copy) {
  if (is_copy != nullptr) *is_copy = JNI_FALSE;
  return enter_vm([&]() -> void* {
    Array* array = array_of(reference);
    vm::heap().pin(array);
    return array->elements<std::byte>().data();
  });
}

void leave_critical(JNIEnv*, jarray array, void* /*elements*/, jint /*mode*/) {
  enter_vm([&] { vm::heap().unpin(array_of(array)); });
}

}  // namespace

#define GW_ADD_ARRAY_FUNCTIONS(Name, T)                                            \
  using Name##Functions = PrimitiveArrayFunctions<vm::Type::k##Name, T, T##Array>; \
  table.New##Name##Array = Name##Functions::make;                                  \
  table.Get##Name##ArrayElements = Name##Functions::get_elements;                  \
  table.Release##Name##ArrayElements = Name##Functions::release_elements;          \
  table.Get##Name##ArrayRegion = Name##Functions::get_region;                      \
  table.Set##Name##ArrayRegion = Name##Functions::set_region

void add_array_functions(FunctionTable& table) {
  GW_FOR_EACH_JNI_PRIMITIVE(GW_ADD_ARRAY_FUNCTIONS);
  table.GetArrayLength = [](JNIEnv*, jarray array) { return enter_vm([&] { return array_of(array)->length; }); };
  table.NewObjectArray = new_object_array;
  table.GetObjectArrayElement = [](JNIEnv*, jobjectArray array, jsize index) -> jobject {
    return enter_vm([&] { return element_of(array_of(array), index).load(); });
  };
  table.SetObjectArrayElement = set_object_element;
  table.GetPrimitiveArrayCritical = enter_critical;
  table.ReleasePrimitiveArrayCritical = leave_critical;
}

}  // namespace godwit::classlib

// Java values as frames and calls hold them: each in one Word.
//
// An int, and anything narrower once it is extended to an int, fills the low half, and the upper half is zero. So does
// a float. A reference is a plain address.
#pragma once

#include <bit>
#include <type_traits>

#include "base/bits.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

template <typename T>
Word to_word(T value) {
  if constexpr (std::is_same_v<T, Handle>) {
    return address_of(value.get());
  } else if constexpr (std::is_null_pointer_v<T>) {
    return 0;
  } else if constexpr (std::is_pointer_v<T>) {
    return address_of(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (sizeof(T) == kWordSize) {
    return std::bit_cast<Word>(value);
  } else {
    return static_cast<std::uint32_t>(value);
  }
}

template <typename T>
T from_word(Word word) {
  if constexpr (std::is_void_v<T>) {
    return;
  } else if constexpr (std::is_same_v<T, Handle>) {
    return Handle(pointer_to<Object>(word));
  } else if constexpr (std::is_pointer_v<T>) {
    return pointer_to<std::remove_pointer_t<T>>(word);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else {
    return static_cast<T>(word);
  }
}

}  // namespace godwit::vm

// What the collector knows about an object: a header, and a shape that gives its size and its references.
//
//    offset 0               4                             8          12        16
//           | shape address | identity hash:30 | lock:2   | fields ...
//           | shape address | identity hash:30 | lock:2   | length   | unused  | elements ...
//
// Shapes live below 2 GiB, so a test for an exact class is one compare with an immediate. The collector copies the
// second word and never reads it. An object's age is its region's.
#pragma once

#include <atomic>
#include <span>

#include "base/bits.h"

namespace godwit::gc {

class Slot;

enum class ShapeKind : std::uint8_t { kInstance, kPrimitiveArray, kReferenceArray };

/// The strength with which an instance of java.lang.ref.Reference holds its referent.
enum class ReferenceKind : std::uint8_t { kNone, kSoft, kWeak, kFinal, kPhantom };

struct Shape {
  ShapeKind kind = ShapeKind::kInstance;
  ReferenceKind reference_kind = ReferenceKind::kNone;
  std::uint8_t element_shift = 0;   // Arrays: log2 of an element's size.
  bool owns_roots = false;          // See `Runtime::visit_owned_roots`.
  std::uint32_t instance_size = 0;  // Instances: with the header, a multiple of 8.
  /// Instances: every reference field, inherited ones too, with `referent` and `discovered`.
  std::span<const std::uint32_t> reference_offsets;
  /// The class root that each object of this shape keeps alive. Null if the shape is never freed.
  Slot* keeper = nullptr;

  bool is_array() const { return kind != ShapeKind::kInstance; }
};

/// Never constructed: a view of heap memory. A pointer to one is valid until its thread's next safepoint.
struct Object : Pinned {
  std::uint32_t shape_address;
  std::atomic<std::uint32_t> status;

  const Shape& shape() const { return *pointer_to<const Shape>(shape_address); }
  std::size_t size() const;

  template <typename T>
  T& at(std::size_t offset) {
    return *pointer_to<T>(address_of(this) + offset);
  }
};

struct Array : Object {
  static constexpr std::size_t kLengthOffset = 8;
  static constexpr std::size_t kDataOffset = 16;

  std::int32_t length;

  static std::size_t size_for(const Shape& shape, std::size_t length) {
    return align_up(kDataOffset + (length << shape.element_shift), kWordSize);
  }

  /// T is a primitive type, or Slot.
  template <typename T>
  std::span<T> elements() {
    return {&at<T>(kDataOffset), static_cast<std::size_t>(length)};
  }
};

inline std::size_t Object::size() const {
  return shape().is_array() ? Array::size_for(shape(), static_cast<const Array*>(this)->length) : shape().instance_size;
}

}  // namespace godwit::gc

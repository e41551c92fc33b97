// The start-up image's objects: the JDK's boot layer, with its modules and its three class loaders.
//
// The class library has hooks for this. A few of its classes ask for a static field's value as they are initialised,
// and skip their usual work if they get one. Nothing else is kept, so properties, paths and seeds belong to each run.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/classes/class.h"

namespace godwit::vm {

/// Before any Java code runs. A run with module options does without the image.
void open_object_image();

/// For CDS.initializeFromArchive. A safepoint.
void set_fields_from_image(Class& type);

/// For CDS.defineArchivedModules: tells the VM what the module system would have told it.
void define_modules_from_image();

/// Once the module system is up. It leaves the class loaders unusable. Throws std::runtime_error.
void write_object_image();

/// What the file holds.
namespace image {

/// Numbered from 1, with 0 for null.
using ObjectNumber = std::uint32_t;

struct StaticField {
  std::string_view class_name;
  std::string_view name;
};

/// A static field of the class library, and its value.
struct Binding {
  StaticField field;
  ObjectNumber value;
};

struct InternedString {
  std::string_view text;
  ObjectNumber number;
};

struct Copy {
  ObjectNumber number;
  std::uint32_t class_index;
  std::int32_t length;  // Of an array.
  std::uint32_t status;
  /// What follows the header, with no references. Empty if it is all zero.
  std::span<const Word> primitives;
  std::span<const ObjectNumber> references;
};

struct Export {
  std::uint32_t package_index;
  ObjectNumber reader;  // As Module::for_each_export gives it.
};

struct NamedModule {
  ObjectNumber object;
  bool is_open;
  std::string_view version;
  std::string_view location;
  std::span<const std::string_view> packages;
  std::span<const ObjectNumber> reads;
  std::span<const Export> exports;
};

/// A field that the class library asks for, with the objects that it reaches and no earlier root does.
struct Root {
  Binding binding;
  /// Objects whose identity matters, and which each run makes for itself: enum constants and their like.
  std::span<const Binding> constants;
  std::span<const InternedString> strings;
  std::span<const Copy> copies;
};

struct Objects {
  std::uint32_t count;
  std::span<const std::string_view> class_names;
  std::span<const Root> roots;
  std::span<const NamedModule> modules;  // java.base first.
};

/// Calls `visit` with each slot of an object, in the order of `Copy::references`.
template <typename Visit>
void for_each_slot(Object* object, Visit visit) {
  if (object->shape().kind == gc::ShapeKind::kReferenceArray) {
    for (gc::Slot& slot : static_cast<Array*>(object)->elements<gc::Slot>()) visit(slot);
  }
  for (const std::uint32_t offset : object->shape().reference_offsets) visit(object->at<gc::Slot>(offset));
}

/// The class is loaded, but not initialised.
gc::Slot& slot_of(const StaticField& field);

}  // namespace image
}  // namespace godwit::vm

#include "vm/image/object_image.h"

#include <algorithm>
#include <vector>

#include "base/options.h"
#include "vm/classes/module.h"
#include "vm/image/image_file.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

using image::ObjectNumber;

// The boot layer is made by one thread, before any other runs Java code.

const image::Objects* mapped = nullptr;
/// An array of the objects, by number.
gc::Slot* table = nullptr;
std::size_t roots_made = 0;

gc::Slot& place_of(ObjectNumber number) { return static_cast<Array*>(table->load())->elements<gc::Slot>()[number]; }

void put(ObjectNumber number, Object* object) { place_of(number).store(object); }

Object* make_copy(const image::Copy& copy, Class& type) {
  Object* object = type.is_array() ? allocate_array(type, copy.length) : allocate_instance(type);
  object->status.store(copy.status, std::memory_order_relaxed);
  std::ranges::copy(copy.primitives, &object->at<Word>(sizeof(Object)));
  return object;
}

/// The classes of the copies stay uninitialised until their code needs a static member.
void make_objects(const image::Root& root) {
  std::vector<Class*> classes(mapped->class_names.size());
  for (const image::Copy& copy : root.copies) {
    Class*& type = classes[copy.class_index];
    if (type == nullptr) type = &Loader::boot().load(mapped->class_names[copy.class_index]);
    put(copy.number, make_copy(copy, *type));
  }
  for (const image::InternedString& string : root.strings) put(string.number, intern(string.text));
  for (const auto& [field, number] : root.constants) {
    KnownClass(field.class_name).initialized();
    put(number, image::slot_of(field).load());
  }
  for (const image::Copy& copy : root.copies) {
    const ObjectNumber* next = copy.references.data();
    image::for_each_slot(place_of(copy.number).load(), [&](gc::Slot& slot) {
      if (const ObjectNumber number = *next++) slot.store(place_of(number).load());
    });
  }
}

Module* module_or_null(ObjectNumber number) { return number == 0 ? nullptr : &Module::of(place_of(number).load()); }

bool changes_boot_layer(const std::pair<std::string, std::string>& property) {
  return property.first.starts_with("jdk.module.") || property.first == "java.system.class.loader";
}

}  // namespace

gc::Slot& image::slot_of(const StaticField& field) {
  return KnownField<Object*>(field.class_name, field.name).in(nullptr);
}

void open_object_image() {
  if (options().image_to_write == ImagePart::kObjects || std::ranges::any_of(options().properties, changes_boot_layer))
    return;
  mapped = static_cast<const image::Objects*>(ImageFile::map(ImageFile::Kind::kObjects));
}

void set_fields_from_image(Class& type) {
  if (mapped == nullptr) return;
  for (std::size_t index = 0; index < mapped->roots.size(); ++index) {
    const auto& [field, number] = mapped->roots[index].binding;
    if (field.class_name != type.name) continue;
    if (table == nullptr) {
      table =
          heap().strong_roots().allocate(allocate_array(known::object_class.get().array_class(), mapped->count + 1));
    }
    while (roots_made <= index) make_objects(mapped->roots[roots_made++]);
    image::slot_of(field).store(place_of(number).load());
  }
}

void define_modules_from_image() {
  for (const image::NamedModule& saved : mapped->modules) {
    define_module({place_of(saved.object).load(), saved.is_open, saved.version, saved.location, saved.packages});
  }
  for (const image::NamedModule& saved : mapped->modules) {
    Module& module = *module_or_null(saved.object);
    for (const ObjectNumber other : saved.reads) module.add_read(module_or_null(other));
    for (const auto& [package, reader] : saved.exports) {
      module.export_to(*module.loader->find_package(saved.packages[package]), module_or_null(reader));
    }
  }
}

}  // namespace godwit::vm

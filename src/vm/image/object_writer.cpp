// Writes what object_image.h describes.
#include <algorithm>
#include <stdexcept>
#include <vector>

#include "base/hash_map.h"
#include "base/text/format.h"
#include "vm/classes/module.h"
#include "vm/image/image_file.h"
#include "vm/image/object_image.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

using image::ObjectNumber;
using image::StaticField;

/// The first four are asked for before the system's properties exist, and reach no class that needs those.
constexpr std::array kRoots{
    StaticField{"java/util/ImmutableCollections", "archivedObjects"},
    StaticField{"java/lang/module/Configuration", "EMPTY_CONFIGURATION"},
    StaticField{"java/lang/ModuleLayer", "EMPTY_LAYER"},
    StaticField{"java/lang/Module$ArchivedData", "archivedData"},
    StaticField{"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
    StaticField{"jdk/internal/module/ArchivedBootLayer", "archivedBootLayer"},
};

/// Besides enums, these classes compare objects with their constants. Their initialisers ask for nothing in the image.
constexpr std::array<std::string_view, 5> kHoldersOfConstants{
    "java/lang/Boolean", "java/util/ArrayList", "java/util/Collections", "java/util/HashSet", "java/util/Optional"};

/// Makes the JDK's three loaders forget this run's class path and classes.
void reset_loaders() {
  for (const std::string_view name : {"BOOT_LOADER", "PLATFORM_LOADER", "APP_LOADER"}) {
    const Handle loader(image::slot_of({"jdk/internal/loader/ClassLoaders", name}).load());
    for (const Class* type = &Class::of(loader.get()); type != nullptr; type = type->super) {
      if (Method* reset = type->declared_method("resetArchivedStates", "()V"))
        call_java(*reset, std::array{to_word(loader)});
    }
  }
}

/// Reaches no safepoint, so objects keep their addresses.
class Writer {
 public:
  void write() {
    const void* begin = arena_.allocate(0);
    image::Objects& objects = *arena_.make<image::Objects>();
    for (const Class* type : Loader::boot().defined_classes()) note_constants(*type);
    std::array<image::Root, kRoots.size()> roots;
    std::ranges::transform(kRoots, roots.begin(), [&](const StaticField& field) { return save_root(field); });

    std::vector<image::NamedModule> modules{saved(Module::java_base())};
    for_each_module([&](const Module& module) {
      if (module.is_named() && &module != &Module::java_base()) modules.push_back(saved(module));
    });
    objects = {.count = static_cast<std::uint32_t>(found_.size()),
               .class_names = arena_.copy(class_names_),
               .roots = arena_.copy(roots),
               .modules = arena_.copy(modules)};
    file_.write(begin);
  }

 private:
  static void for_each_module(FunctionRef<void(const Module&)> visit) {
    std::vector<const Module*> all;
    for_each_loader([&](Loader& loader) { loader.for_each_module([&](Module& module) { all.push_back(&module); }); });
    for (const Module* module : all) visit(*module);
  }

  void note_constants(const Class& type) {
    const bool is_holder = std::ranges::contains(kHoldersOfConstants, type.name);
    for (const Field& field : type.fields) {
      if (field.type != Type::kRef || !field.is(Access::kStatic) ||
          !field.is(is_holder ? Access::kFinal : Access::kEnum))
        continue;
      if (Object* value = pointer_to<gc::Slot>(field.offset)->load())
        constant_fields_[value] = {type.name, field.name()};
    }
  }

  ObjectNumber number_of(Object* object) {
    if (object == nullptr) return 0;
    const auto [entry, is_new] = numbers_.try_emplace(object, found_.size() + 1);
    if (is_new) found_.push_back(object);
    return entry->second;
  }

  ObjectNumber number_of(const Module* module) const { return module == nullptr ? 0 : numbers_.at(module->object()); }

  image::Root save_root(const StaticField& field) {
    std::size_t next = found_.size();
    const image::Binding binding{saved(field), number_of(image::slot_of(field).load())};
    for (; next < found_.size(); ++next) save(found_[next], next + 1);
    return {binding, arena_.copy(std::exchange(constants_, {})), arena_.copy(std::exchange(strings_, {})),
            arena_.copy(std::exchange(copies_, {}))};
  }

  void save(Object* object, ObjectNumber number) {
    const Class& type = Class::of(object);
    if (&type == &known::string_class.get() && is_interned(object)) {
      strings_.push_back({arena_.copy_text(utf8_of(object)), number});
    } else if (constant_fields_.contains(object)) {
      // A table that used its identity hash would be wrong in another run.
      if (object->status != 0) refuse(type);
      constants_.push_back({saved(constant_fields_[object]), number});
    } else {
      const bool is_plain = type.reference_kind == gc::ReferenceKind::kNone && &type != &known::class_class.get();
      if (!is_plain || !type.loader->is_boot() || type.is_hidden) refuse(type);
      copies_.push_back({number, index_of(type), type.is_array() ? static_cast<Array*>(object)->length : 0,
                         object->status, primitives_of(object), references_of(object)});
    }
  }

  [[noreturn]] static void refuse(const Class& type) {
    throw std::runtime_error(
        format("This JDK's boot layer holds a {}, which the start-up image cannot", type.java_name()));
  }

  std::uint32_t index_of(const Class& type) {
    const auto found = std::ranges::find(class_names_, type.name);
    if (found != class_names_.end()) return found - class_names_.begin();
    class_names_.push_back(arena_.copy_text(type.name));
    return class_names_.size() - 1;
  }

  /// Leaves out the fields that the VM adds, which point to its own memory.
  std::span<const Word> primitives_of(Object* object) {
    std::vector<Word> words(object->size() / kWordSize);
    const auto keep = [&](std::size_t offset, std::size_t bytes) {
      std::memcpy(pointer_to<void>(address_of(words.data()) + offset), &object->at<char>(offset), bytes);
    };
    if (object->shape().kind == gc::ShapeKind::kPrimitiveArray) keep(0, object->size());
    for (const Class* type = &Class::of(object); type != nullptr; type = type->super) {
      for (const Field& field : type->fields) {
        if (field.type != Type::kRef && !field.is(Access::kStatic)) keep(field.offset, 1U << size_shift_of(field.type));
      }
    }
    const std::span<const Word> body = std::span(words).subspan(1);
    return std::ranges::all_of(body, std::logical_not{}) ? std::span<const Word>{} : arena_.copy(body);
  }

  std::span<const ObjectNumber> references_of(Object* object) {
    std::vector<ObjectNumber> numbers;
    image::for_each_slot(object, [&](gc::Slot& slot) { numbers.push_back(number_of(slot.load())); });
    return arena_.copy(numbers);
  }

  StaticField saved(const StaticField& field) {
    return {arena_.copy_text(field.class_name), arena_.copy_text(field.name)};
  }

  image::NamedModule saved(const Module& module) {
    std::vector<std::string_view> packages;
    for (const Package* package : module.loader->packages()) {
      if (package->module == &module) packages.push_back(arena_.copy_text(package->name));
    }
    std::vector<ObjectNumber> reads;
    module.for_each_read([&](const Module* other) { reads.push_back(number_of(other)); });
    std::vector<image::Export> exports;
    module.for_each_export([&](const Package& package, const Module* reader) {
      const auto index = static_cast<std::uint32_t>(std::ranges::find(packages, package.name) - packages.begin());
      exports.push_back({index, number_of(reader)});
    });
    return {number_of(&module),
            module.is_open,
            arena_.copy_text(module.version),
            arena_.copy_text(module.location),
            arena_.copy(packages),
            arena_.copy(reads),
            arena_.copy(exports)};
  }

  ImageFile file_{ImageFile::Kind::kObjects};
  Arena& arena_ = file_.arena();
  HashMap<Object*, StaticField, PointerHash> constant_fields_;
  HashMap<Object*, ObjectNumber, PointerHash> numbers_;
  std::vector<Object*> found_;  // By number, less one.
  std::vector<std::string_view> class_names_;
  // Of the root that is being saved.
  std::vector<image::Binding> constants_;
  std::vector<image::InternedString> strings_;
  std::vector<image::Copy> copies_;
};

}  // namespace

void write_object_image() {
  reset_loaders();
  for (const StaticField& field : kRoots) KnownClass(field.class_name).initialized();
  Writer().write();
}

}  // namespace godwit::vm

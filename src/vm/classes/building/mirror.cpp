#include "vm/classes/building/mirror.h"

#include "vm/classes/module.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kClass = "java/lang/Class";

constinit KnownField<Object*> mirror_loader{kClass, "classLoader"};
constinit KnownField<Object*> mirror_module{kClass, "module"};
constinit KnownField<Object*> mirror_component{kClass, "componentType"};
constinit KnownField<Object*> mirror_protection_domain{kClass, "protectionDomain"};
constinit KnownField<Object*> mirror_class_data{kClass, "classData"};
constinit KnownField<std::uint16_t> mirror_modifiers{kClass, "modifiers"};
constinit KnownField<bool> mirror_is_primitive{kClass, "primitive"};

constinit bool can_make_mirrors = false;

}  // namespace

void create_mirror(Class& type, Handle protection_domain, Handle class_data) {
  if (!can_make_mirrors) return;
  Object* mirror = allocate_instance(known::class_class.get());
  known::mirror_class.set(mirror, &type);
  mirror_loader.set(mirror, type.loader->object());
  mirror_module.set(mirror, module_of(type).object());
  mirror_protection_domain.set(mirror, protection_domain.get());
  mirror_class_data.set(mirror, class_data.get());
  mirror_modifiers.set(mirror, type.modifiers);
  mirror_is_primitive.set(mirror, type.is_primitive());
  if (type.is_array()) mirror_component.set(mirror, type.component->mirror());
  type.mirror_slot = type.add_root(mirror);
  if (type.is_mortal()) type.keeper = type.mirror_slot;
}

void create_early_mirrors() {
  can_make_mirrors = true;
  for (Class* type : Loader::boot().defined_classes()) create_mirror(*type);
}

void put_early_mirrors_in_java_base() {
  for (const Class* type : Loader::boot().defined_classes()) {
    if (type->mirror_slot != nullptr) mirror_module.set(type->mirror(), Module::java_base().object());
  }
}

}  // namespace godwit::vm

#include "vm/classes/module.h"

#include <set>

#include "base/mutex.h"
#include "base/text/format.h"
#include "vm/classes/building/mirror.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

constinit KnownField<Module*> module_record{"java/lang/Module", "vmModule"};
constinit KnownField<Object*> module_name{"java/lang/Module", "name"};
constinit KnownField<Object*> module_loader{"java/lang/Module", "loader"};

void check_package_is_free(Loader& loader, std::string_view package_name, std::string_view module) {
  if (!loader.is_trusted() && (package_name == "java" || package_name.starts_with("java/"))) {
    throw_new(errors::kIllegalArgument,
              format("Class loader (instance of): {} tried to define prohibited package name: {}",
                     loader.object_class()->name, dotted(package_name)));
  }
  const Package* existing = loader.find_package(package_name);
  if (existing == nullptr) return;
  const Module& owner = *existing->module;
  const std::string where = owner.is_named() ? format("another module, {},", owner.name) : "the unnamed module";
  throw_new(errors::kIllegalState, format("Package {} for module {} is already in {} defined to the class loader",
                                          package_name, module, where));
}

}  // namespace

/// In both sets a null module stands for every unnamed one.
struct Module::State {
  std::atomic<gc::Slot*> object = nullptr;
  Mutex lock{LockRank::kLeaf};
  std::set<const Module*> reads GW_GUARDED_BY(lock);
  /// An export to the module itself stands for an export to all.
  std::set<std::pair<const Package*, const Module*>> exports GW_GUARDED_BY(lock);
};

Module::Module(Loader& its_loader, std::string its_name)
    : name(std::move(its_name)), loader(&its_loader), state_(std::make_unique<State>()) {}

Module::~Module() = default;

Object* Module::object() const {
  gc::Slot* slot = state_->object;
  return slot == nullptr ? nullptr : slot->load();
}

Module& Module::of(Object* java_module) {
  if (Module* module = module_record.get(java_module)) return *module;
  if (module_name.get(java_module) != nullptr) throw_new(errors::kIllegalArgument, "module is invalid");
  return Loader::of(module_loader.get(java_module)).unnamed_module();
}

Module& Module::java_base() {
  static Module base(Loader::boot(), "java.base");
  return base;
}

void Module::bind(Object* java_module) {
  state_->object = loader->add_root(java_module);
  if (is_named()) module_record.set(java_module, this);
}

bool Module::is_bound() const { return state_->object != nullptr; }

void Module::add_read(const Module* other) {
  const Locked locked(state_->lock);
  state_->reads.insert(other);
}

bool Module::reads(const Module& other) const {
  if (!is_named() || &other == this || &other == &java_base()) return true;
  const Locked locked(state_->lock);
  return state_->reads.contains(&other) || (!other.is_named() && state_->reads.contains(nullptr));
}

void Module::export_to_all(const Package& package) { export_to(package, this); }

void Module::export_to(const Package& package, const Module* reader) {
  const Locked locked(state_->lock);
  state_->exports.emplace(&package, reader);
}

bool Module::exports_to_anyone(const Package& package) const {
  if (!is_named() || is_open) return true;
  const Locked locked(state_->lock);
  const auto first = state_->exports.lower_bound({&package, nullptr});
  return first != state_->exports.end() && first->first == &package;
}

bool Module::exports(const Package& package, const Module& reader) const {
  if (!is_named() || is_open || &reader == this) return true;
  const Locked locked(state_->lock);
  return state_->exports.contains({&package, this}) || state_->exports.contains({&package, &reader}) ||
         (!reader.is_named() && state_->exports.contains({&package, nullptr}));
}

void Module::for_each_read(FunctionRef<void(const Module*)> visit) const {
  const Locked locked(state_->lock);
  for (const Module* other : state_->reads) visit(other);
}

void Module::for_each_export(FunctionRef<void(const Package&, const Module*)> visit) const {
  const Locked locked(state_->lock);
  for (const auto& [package, reader] : state_->exports) visit(*package, reader);
}

void Module::forget_dead_modules() {
  const auto is_dead = [](const Module* module) { return module != nullptr && module->loader->is_dead(); };
  const Locked locked(state_->lock);
  std::erase_if(state_->reads, is_dead);
  std::erase_if(state_->exports, [&](const auto& entry) { return is_dead(entry.second); });
}

Module& module_of(const Class& type) { return type.package == nullptr ? Module::java_base() : *type.package->module; }

Module& default_module_of(Loader& loader) {
  // Until the module system defines java.base, nothing else can be loaded.
  return loader.is_boot() && !Module::java_base().is_bound() ? Module::java_base() : loader.unnamed_module();
}

void define_module(const ModuleDefinition& definition) {
  Object* java_name = module_name.get(definition.object);
  if (java_name == nullptr) throw_new(errors::kIllegalArgument, "Module name cannot be null");
  std::string name = utf8_of(java_name);
  Loader& loader = Loader::of(module_loader.get(definition.object));
  const bool is_base = name == Module::java_base().name;
  if (is_base && (!loader.is_boot() || Module::java_base().is_bound())) {
    throw_new(errors::kIllegalArgument, "Module java.base is already defined");
  }
  if (!is_base) {
    for (const std::string_view package : definition.packages) check_package_is_free(loader, package, name);
  }

  Module& module = is_base ? Module::java_base() : loader.add_module(std::move(name));
  module.is_open = definition.is_open;
  module.version = definition.version;
  module.location = definition.location;
  module.bind(definition.object);
  for (const std::string_view package : definition.packages) loader.package(package, module);
  if (is_base) put_early_mirrors_in_java_base();
}

}  // namespace godwit::vm

#include "vm/classes/loader.h"

#include <optional>

#include "base/hash_map.h"
#include "base/mutex.h"
#include "base/text/format.h"
#include "vm/classes/loading/constraints.h"
#include "vm/classes/loading/definition.h"
#include "vm/classes/messages.h"
#include "vm/classes/module.h"
#include "vm/classes/unloading/belongings.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/legality.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kClassLoader = "java/lang/ClassLoader";

constinit KnownField<Loader*> loader_record{kClassLoader, "vmLoader"};
constinit KnownField<Object*> loader_parent{kClassLoader, "parent"};
constinit KnownField<Object*> loader_name{kClassLoader, "name"};
constinit KnownField<Object*> loader_name_and_id{kClassLoader, "nameAndId"};
constinit KnownField<Object*> loader_unnamed_module{kClassLoader, "unnamedModule"};
constinit KnownField<Object*> loader_lock_map{kClassLoader, "parallelLockMap"};
constinit KnownMethod load_class{kClassLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};

enum class LoaderKind : std::uint8_t { kBoot, kPlatform, kApplication, kUser };

LoaderKind kind_of(const Class& loader_class) {
  if (!loader_class.loader->is_boot()) return LoaderKind::kUser;
  if (loader_class.name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return LoaderKind::kPlatform;
  if (loader_class.name == "jdk/internal/loader/ClassLoaders$AppClassLoader") return LoaderKind::kApplication;
  return LoaderKind::kUser;
}

std::string label_of(Object* java_loader) {
  if (java_loader == nullptr) return "'bootstrap'";
  Object* label = loader_name_and_id.get(java_loader);
  return label == nullptr ? Class::of(java_loader).java_name() : utf8_of(label);
}

constinit Mutex loaders_lock{LockRank::kClassTable};

std::vector<Loader*>& all_loaders() GW_REQUIRES(loaders_lock) {
  static std::vector<Loader*> loaders{&Loader::boot()};
  return loaders;
}

constinit std::atomic<std::int64_t> loaded_count = 0;
constinit std::atomic<std::int64_t> unloaded_count = 0;

/// Roughly what a loader's tables take.
constexpr std::size_t kLoaderBytes = 2 * kKiB;

}  // namespace

/// All of a loader's metadata hangs from here, but for the Class structures and what belongs to mortal classes.
struct Loader::State {
  explicit State(Loader& loader) : unnamed_module(loader, "") {}

  LoaderKind kind = LoaderKind::kBoot;
  gc::Slot* object = nullptr;
  Class* object_class = nullptr;
  const Loader* parent = nullptr;
  bool is_parallel_capable = true;
  std::string name;
  std::string label;
  std::string parent_label;
  Module unnamed_module;
  OwnedRoots roots;

  Mutex lock{LockRank::kLeaf};
  HashMap<std::string_view, Class*> initiated GW_GUARDED_BY(lock);
  std::vector<Class*> defined GW_GUARDED_BY(lock);
  HashMap<std::string_view, Package*> packages GW_GUARDED_BY(lock);
  std::vector<std::unique_ptr<Module>> modules GW_GUARDED_BY(lock);
  Arena arena GW_GUARDED_BY(lock);
  std::vector<std::unique_ptr<Arena>> class_arenas GW_GUARDED_BY(lock);
};

Loader::Loader(Object* java_loader) : state_(std::make_unique<State>(*this)) {
  State& state = *state_;
  state.label = label_of(java_loader);
  if (java_loader == nullptr) return;
  state.object_class = &Class::of(java_loader);
  state.kind = kind_of(*state.object_class);
  state.object = add_root(java_loader);
  state.parent = &of(loader_parent.get(java_loader));
  state.is_parallel_capable = loader_lock_map.get(java_loader) != nullptr;
  if (Object* name = loader_name.get(java_loader)) state.name = utf8_of(name);
  if (state.kind == LoaderKind::kUser) state.parent_label = label_of(loader_parent.get(java_loader));
  state.unnamed_module.bind(loader_unnamed_module.get(java_loader));
  if (is_mortal()) note_mortal_metadata(kLoaderBytes);
}

Loader::~Loader() {
  if (is_mortal()) note_freed_metadata(kLoaderBytes);
}

Loader& Loader::boot() {
  static Loader loader(nullptr);
  return loader;
}

Loader& Loader::of(Object* java_loader) {
  if (java_loader == nullptr) return boot();
  Loader* existing = loader_record.get(java_loader);
  if (existing != nullptr) return *existing;
  auto made = std::make_unique<Loader>(java_loader);
  if (!loader_record.in(java_loader).compare_exchange_strong(existing, made.get())) return *existing;
  const Locked locked(loaders_lock);
  return *all_loaders().emplace_back(made.release());
}

Object* Loader::object() const { return state_->object == nullptr ? nullptr : state_->object->load(); }
std::string Loader::name() const { return state_->name; }
Class* Loader::object_class() const { return state_->object_class; }
const Loader* Loader::parent() const { return state_->parent; }
const std::string& Loader::label() const { return state_->label; }
const std::string& Loader::parent_label() const { return state_->parent_label; }
bool Loader::is_trusted() const { return state_->kind <= LoaderKind::kPlatform; }
bool Loader::is_mortal() const { return state_->kind == LoaderKind::kUser; }
bool Loader::is_dead() const { return is_mortal() && state_->object->is_null(); }
Object* Loader::loading_lock() const { return state_->is_parallel_capable ? nullptr : object(); }
Module& Loader::unnamed_module() { return state_->unnamed_module; }

Loader::Census Loader::census() const {
  Census census;
  const Locked locked(state_->lock);
  census.named.bytes = state_->arena.reserved();
  for (const auto& arena : state_->class_arenas) census.named.bytes += arena->reserved();
  for (const Class* type : state_->defined) {
    if (!type->is_counted) continue;
    Census::Total& total = type->is_hidden ? census.hidden : census.named;
    ++total.count;
    total.bytes += type->is_mortal() ? type->belongings->counted_bytes : sizeof(Class);
  }
  return census;
}

Class* Loader::find_loaded(std::string_view name) {
  const Locked locked(state_->lock);
  const auto found = state_->initiated.find(name);
  return found == state_->initiated.end() ? nullptr : found->second;
}

Class* Loader::try_load(std::string_view name) {
  if (name.starts_with('[')) return try_load_array(name);
  if (Class* type = find_loaded(name)) return type;
  if (is_boot()) return load_boot_class(name);
  const Nanos start = start_of<ClassDelegated>();
  Class* type = nullptr;
  // The JDK's own loaders hand the boot loader's packages straight to it, so asking them would only cost time.
  if (state_->kind != LoaderKind::kUser) {
    const Package* package = boot().find_package(package_name_of(name));
    const bool is_delegated = package != nullptr && package->module.load()->is_named();
    if (is_delegated) type = boot().try_load(name);
  }
  type = type != nullptr ? &record(*type) : ask_java_loader(name);
  if (type != nullptr && type->loader != this)
    publish([&] { return ClassDelegated{type, this, start, monotonic_now()}; });
  return type;
}

Class* Loader::try_load_array(std::string_view name) {
  if (!is_legal_field_descriptor(name)) return nullptr;
  const std::size_t dimensions = name.find_first_not_of('[');
  const Type element = type_of(name[dimensions]);
  Class* type = element == Type::kRef ? try_load(name.substr(dimensions + 1, name.size() - dimensions - 2))
                                      : &primitive_class(element);
  for (std::size_t i = 0; type != nullptr && i < dimensions; ++i) type = &type->array_class();
  return type;
}

Class* Loader::ask_java_loader(std::string_view name) {
  const HandleScope scope;
  std::optional<MonitorScope> monitor;
  if (Object* lock = loading_lock()) {
    monitor.emplace(Handle(lock));
    if (Class* type = find_loaded(name)) return type;
  }
  const Handle java_name(make_string(dotted(name)));
  auto* mirror = load_class.call<Object*>(Handle(object()), java_name);
  if (mirror == nullptr) return nullptr;
  Class& type = Class::from_mirror(mirror);
  if (type.name != name || type.is_primitive() || type.is_hidden) return nullptr;
  if (&record(type) != &type) throw_duplicate_definition(*this, *find_loaded(name));
  return &type;
}

Class& Loader::load(std::string_view name) {
  if (Class* type = find_loaded(name)) return *type;
  const HandleScope scope;
  Handle cause;
  try {
    if (Class* type = try_load(name)) return *type;
  } catch (const JavaException&) {
    cause = take_thrown();
    if (!is_error(cause.get(), errors::kClassNotFound)) throw_object(cause.get());
  }
  throw_new(errors::kNoClassDefFound, name, cause);
}

Class& Loader::load_descriptor(std::string_view descriptor) {
  if (descriptor.front() == '[') return load(descriptor);
  if (descriptor.front() == 'L') return load(descriptor.substr(1, descriptor.size() - 2));
  return primitive_class(type_of(descriptor.front()));
}

Class& Loader::record(Class& type) {
  Class* on_record = nullptr;
  bool is_new = false;
  const Class* required = record_unless_constrained(*this, type, [&] {
    const Locked locked(state_->lock);
    const auto entry = state_->initiated.try_emplace(type.name, &type);
    on_record = entry.first->second;
    is_new = entry.second;
    return on_record == &type;
  });
  if (is_new && type.is_mortal() && type.loader != this) add_root(type.mirror());
  if (required == nullptr) return *on_record;
  throw_new(errors::kLinkage,
            format("loader constraint violation: loader {0} wants to load {1} {2}. A different {1} with the same name "
                   "was previously loaded by {3}. ({4})",
                   label(), kind_name(type), type.java_name(), required->loader->label(), describe_lineage(*required)));
}

void Loader::adopt(Class& type, std::unique_ptr<Arena> arena) {
  if (Belongings* belongings = type.belongings) {
    belongings->counted_bytes = sizeof(Class) + (arena == nullptr ? 0 : arena->reserved());
    note_mortal_metadata(belongings->counted_bytes);
    const Locked locked(belongings->lock);
    belongings->arena = std::exchange(arena, nullptr);
  }
  const Locked locked(state_->lock);
  state_->defined.push_back(&type);
  if (arena != nullptr) state_->class_arenas.push_back(std::move(arena));
}

std::vector<Class*> Loader::defined_classes() {
  const Locked locked(state_->lock);
  return state_->defined;
}

void Loader::for_each_class(FunctionRef<void(Class&)> visit) {
  for (Class* type : defined_classes()) {
    if (type->mirror_slot != nullptr && !type->is_dead()) visit(*type);
  }
}

void Loader::remove_dead_classes(std::vector<Class*>& dead) {
  const Locked locked(state_->lock);
  std::erase_if(state_->defined, [&](Class* type) {
    if (!type->is_dead()) return false;
    dead.push_back(type);
    return true;
  });
}

gc::Slot* Loader::add_root(Object* value) {
  return is_mortal() ? state_->roots.add(value) : heap().strong_roots().allocate(value);
}

void Loader::visit_roots_of(Object* java_loader, FunctionRef<void(gc::Slot&)> visit) {
  if (const Loader* loader = loader_record.get(java_loader)) loader->state_->roots.for_each(visit);
}

void* Loader::allocate(std::size_t size) {
  const Locked locked(state_->lock);
  return state_->arena.allocate(size);
}

Module& Loader::add_module(std::string name) {
  const Locked locked(state_->lock);
  return *state_->modules.emplace_back(std::make_unique<Module>(*this, std::move(name)));
}

void Loader::for_each_module(FunctionRef<void(Module&)> visit) {
  std::vector<Module*> all{&unnamed_module()};
  {
    const Locked locked(state_->lock);
    for (const auto& module : state_->modules) all.push_back(module.get());
  }
  for (Module* module : all) visit(*module);
}

Package* Loader::find_package(std::string_view name) {
  const Locked locked(state_->lock);
  const auto found = state_->packages.find(name);
  return found == state_->packages.end() ? nullptr : found->second;
}

Package& Loader::package(std::string_view name, Module& module) {
  const Locked locked(state_->lock);
  if (const auto found = state_->packages.find(name); found != state_->packages.end()) return *found->second;
  auto* package = state_->arena.make<Package>(state_->arena.copy_text(name), this, &module);
  state_->packages.emplace(package->name, package);
  return *package;
}

std::vector<Package*> Loader::packages() {
  const Locked locked(state_->lock);
  std::vector<Package*> all;
  all.reserve(state_->packages.size());
  for (const auto& [name, package] : state_->packages) all.push_back(package);
  return all;
}

void for_each_loader(FunctionRef<void(Loader&)> visit) {
  const Locked locked(loaders_lock);
  for (Loader* loader : all_loaders()) {
    if (!loader->is_dead()) visit(*loader);
  }
}

void remove_dead_loaders_and_classes(std::vector<Loader*>& loaders, std::vector<Class*>& classes) {
  const Locked locked(loaders_lock);
  std::erase_if(all_loaders(), [&](Loader* loader) {
    loader->remove_dead_classes(classes);
    if (loader->is_dead()) loaders.push_back(loader);
    return loader->is_dead();
  });
  unloaded_count += std::count_if(classes.begin(), classes.end(), [](const Class* type) { return type->is_counted; });
}

void count_loaded_class(Class& type) {
  type.is_counted = true;
  ++loaded_count;
}

ClassCounts class_counts() { return {.loaded = loaded_count, .unloaded = unloaded_count}; }

}  // namespace godwit::vm

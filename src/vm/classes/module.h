// The VM's record of modules: what each reads and exports, for access checks.
//
// The module system tells the VM of each change before it lets anyone see it. Nothing here reaches a safepoint, unless
// it throws.
#pragma once

#include <atomic>
#include <span>
#include <string>

#include "vm/classes/loader.h"

namespace godwit::vm {

/// The public members are constant once the module system has defined the module, and safe to read in any thread.
struct Module : Pinned {
  std::string name;  // Empty for an unnamed module.
  // These two are set before it is bound. Classes of java.base exist earlier.
  std::string version;
  std::string location;
  Loader* loader = nullptr;
  std::atomic<bool> is_open = false;

  Module(Loader& its_loader, std::string its_name);
  ~Module();

  /// The java.lang.Module, or null early in the boot. No safepoint.
  Object* object() const;
  /// Throws IllegalArgumentException for a named module that was never defined.
  static Module& of(Object* java_module);
  static Module& java_base();

  bool is_named() const { return !name.empty(); }
  void bind(Object* java_module);
  /// Any thread may ask.
  bool is_bound() const;

  /// Null stands for every unnamed module.
  void add_read(const Module* other);
  bool reads(const Module& other) const;

  void export_to_all(const Package& package);
  /// Null stands for every unnamed module.
  void export_to(const Package& package, const Module* reader);
  bool exports(const Package& package, const Module& reader) const;
  bool exports_to_anyone(const Package& package) const;

  /// As they were added, but that an export to all has this module as its reader. `visit` takes no lock.
  void for_each_read(FunctionRef<void(const Module*)> visit) const;
  void for_each_export(FunctionRef<void(const Package&, const Module*)> visit) const;

  /// Drops the reads of, and exports to, the modules of loaders that are about to be freed.
  void forget_dead_modules();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// java.base for primitives and their arrays.
Module& module_of(const Class& type);

struct ModuleDefinition {
  Object* object;
  bool is_open;
  std::string_view version;
  std::string_view location;
  std::span<const std::string_view> packages;  // With slashes.
};

/// Throws IllegalArgumentException or IllegalStateException if a package cannot be in the module.
void define_module(const ModuleDefinition& definition);

/// The module in which a loader's new package goes, if no module has claimed it.
Module& default_module_of(Loader& loader);

}  // namespace godwit::vm

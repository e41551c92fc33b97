// The VM's record of modules: what each reads and exports, for access checks.
#pragma once

#include <span>
#include <string>

#include "vm/classes/loader.h"

namespace godwit::vm {

/// The public members are constant once the module system has defined the module, and safe to read in any thread.
struct Module : Pinned {
  std::string name;  // Empty for an unnamed module.
  std::string version;
  std::string location;
  Loader* loader = nullptr;
  bool is_open = false;

  /// The java.lang.Module, or null early in the boot. No safepoint.
  Object* object() const;
  static Module& of(Object* java_module);
};

/// java.base for primitives and their arrays.
Module& module_of(const Class& type);

}  // namespace godwit::vm

// What several families of functions need to know about classes.
#pragma once

#include <vector>

#include "vm/classes/class.h"
#include "vm/classes/loader.h"

namespace godwit::jvmti {

/// The mirrors of all classes, hidden ones and arrays too. No safepoint.
std::vector<vm::Handle> loaded_classes();

inline bool is_modifiable(const vm::Class& type) {
  // The VM knows the frames of Continuation.
  return type.file != nullptr && !type.is_hidden && type.name != "jdk/internal/vm/Continuation";
}

/// Null is the boot loader.
vm::Loader& loader_from(vm::Handle java_loader);

}  // namespace godwit::jvmti

// Searches of a class's supertypes that resolution and selection share. No safepoint.
#pragma once

#include <vector>

#include "vm/classes/class.h"

namespace godwit::vm {

/// The maximally specific superinterface methods of `type` (JVMS 5.4.3.3).
struct InterfaceMethods {
  std::vector<Method*> defaults;
  Method* any_abstract = nullptr;

  InterfaceMethods(const Class& type, const MemberKey& key);
};

/// The nearest in `type` and its superclasses that `is_wanted`.
template <typename Predicate>
Method* find_in_superclasses(const Class& type, const MemberKey& key, Predicate is_wanted) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->method_index.find(key);
    if (method != nullptr && is_wanted(*method)) return method;
  }
  return nullptr;
}

/// What `invokespecial` runs when its search starts at `start`. This one may throw.
Method& select_special(Class& start, Method& resolved);

}  // namespace godwit::vm

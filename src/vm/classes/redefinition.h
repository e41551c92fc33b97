// Giving loaded classes new bytecode.
//
// Frames of the old code may still be running, and they link through the class's constant pool. So the pool only ever
// grows: it gains the constants that it lacks, and the new code carries a Revision, which maps its own indexes to
// those. A method whose bytecode is equivalent keeps its body and its compiled code. The old body of any other is
// handed to an obsolete copy of the Method.
#pragma once

#include <memory>

#include "base/arena.h"
#include "vm/classes/class.h"

namespace godwit::vm {

enum class RedefinitionError : std::uint8_t {
  kMalformed,
  kUnsupportedVersion,
  kWrongName,
  kFailsVerification,
  kTooManyConstants,
  // What only a new class can change.
  kHierarchy,
  kClassModifiers,
  kClassAttribute,
  kFields,
  kMethodAdded,
  kMethodDeleted,
  kMethodModifiers,
};

[[noreturn]] inline void refuse(RedefinitionError error) { throw RedefinitionError{error}; }

struct Redefinition {
  Class* type;  // It has a file and is not hidden.
  /// Holds the bytes. The class takes it over.
  std::unique_ptr<Arena> arena;
  Bytes bytes;
  /// Empty if the class's stay as they are.
  Bytes retransformable_bytes;
};

/// Changes all the classes in one pause, or none of them. Throws RedefinitionError and JavaException.
void redefine(std::span<Redefinition> redefinitions);

inline bool is_obsolete(const Method& method) {
  const Method* own = method.holder->declared_method(method.name(), method.descriptor());
  return own != nullptr && own->info->code != method.info->code;
}

}  // namespace godwit::vm

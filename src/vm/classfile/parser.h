// Reads a class file and makes the format checks of JVMS 4.8. Any bytes give either a ClassFile or a FormatError.
#pragma once

#include <string>

#include "base/arena.h"
#include "vm/classfile/class_file.h"

namespace godwit::vm {

inline constexpr std::uint16_t kOldestClassVersion = 45;
inline constexpr std::uint16_t kNewestClassVersion = 69;

struct ParseOptions {
  /// What messages call the class until the file has named it.
  std::string_view name;
  /// The JDK made these bytes, so names, descriptors and modifiers are taken to be legal and members to be distinct.
  bool is_well_formed = false;
  bool read_hints = false;
  bool enable_preview = false;
};

struct FormatError {
  enum class Kind : std::uint8_t { kMalformed, kUnsupportedVersion, kModuleDescriptor };

  Kind kind;
  std::string message;
};

/// The result lives in `arena` and points into `bytes`. Throws FormatError.
const ClassFile& parse_class_file(Bytes bytes, Arena& arena, ParseOptions options);

}  // namespace godwit::vm

// Where the boot loader finds class files: --patch-module's paths, the JDK's image, and -Xbootclasspath/a.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "vm/classfile/class_file.h"

namespace godwit::vm {

struct BootClassFile {
  Bytes bytes;
  /// A folder or a jar, valid for ever. Null for the image.
  const char* path;
  /// The start-up image's parse of these bytes, or null.
  const ClassFile* parsed = nullptr;
};

/// Throws std::runtime_error, with a message for the user, if the image cannot be read or is not of JDK 25.
void open_boot_path();

/// Reads the file into `arena`. An empty `module` means the appended class path. A safepoint, outside the image.
std::optional<BootClassFile> read_boot_class(const std::string& module, std::string_view name, Arena& arena);

/// From the JDK's image alone.
std::optional<Bytes> read_jdk_class(const std::string& module, std::string_view name, Arena& arena);

/// These two are safepoints. The second extends the appended class path, and returns false if the file is no jar.
bool is_jar(std::string_view path);
bool append_boot_jar(std::string_view path);

/// The JDK's libzip, as dlopen gives it. Null if it cannot be loaded.
void* zip_library();

}  // namespace godwit::vm

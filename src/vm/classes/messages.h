// The phrases in which HotSpot's linkage errors say where classes come from. No safepoint, but in a throw.
#pragma once

#include <string>

#include "vm/classes/module.h"

namespace godwit::vm {

/// A class, or one that is still being defined.
struct Origin {
  std::string java_name;
  const Module* module;

  Origin(std::string name, const Module& its_module) : java_name(std::move(name)), module(&its_module) {}
  Origin(const Class& type) : Origin(type.java_name(), module_of(type)) {}  // NOLINT(google-explicit-constructor)
};

/// "A is in unnamed module of loader 'app'".
std::string describe_origin(const Origin& origin);
/// The same, with the loader's parent.
std::string describe_lineage(const Class& type);
/// "A and B are in ...", or each by itself if their modules differ.
std::string describe_origins(const Origin& first, const Origin& second);

/// "class", "abstract class" or "interface".
std::string_view kind_name(const Class& type);

/// Why a class may not use the public class `type`.
std::string describe_module_barrier(const Origin& from, const Class& type);

[[noreturn]] void throw_duplicate_definition(const Loader& loader, const Class& existing);

}  // namespace godwit::vm

#include "vm/classes/messages.h"

#include "base/text/format.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

std::string module_and_loader(const Module& module) {
  if (!module.is_named()) return format("unnamed module of loader {}", module.loader->label());
  const bool is_of_jdk = module.location.starts_with("jrt:/java.") || module.location.starts_with("jrt:/jdk.");
  const std::string version = module.version.empty() || is_of_jdk ? "" : "@" + module.version;
  return format("module {}{} of loader {}", module.name, version, module.loader->label());
}

std::string module_label(const Module& module) {
  if (module.is_named()) return "module " + module.name;
  return format("unnamed module @0x{:x}", module.object() == nullptr ? 0 : identity_hash(module.object()));
}

}  // namespace

std::string describe_origin(const Origin& origin) {
  return format("{} is in {}", origin.java_name, module_and_loader(*origin.module));
}

std::string describe_lineage(const Class& type) {
  const std::string& parent = type.loader->parent_label();
  return describe_origin(type) + (parent.empty() ? "" : ", parent loader " + parent);
}

std::string describe_origins(const Origin& first, const Origin& second) {
  if (first.module != second.module) return format("{}; {}", describe_origin(first), describe_origin(second));
  return format("{} and {} are in {}", first.java_name, second.java_name, module_and_loader(*first.module));
}

std::string_view kind_name(const Class& type) {
  if (type.is_interface()) return "interface";
  return type.is(Access::kAbstract) ? "abstract class" : "class";
}

std::string describe_module_barrier(const Origin& from, const Class& type) {
  const std::string reader = module_label(*from.module);
  const std::string owner = module_label(module_of(type));
  const std::string reason = from.module->reads(module_of(type))
                                 ? format("{} does not export {} to {}", owner, dotted(type.package->name), reader)
                                 : format("{} does not read {}", reader, owner);
  return format("class {} (in {}) cannot access class {} (in {}) because {}", from.java_name, reader, type.java_name(),
                owner, reason);
}

void throw_duplicate_definition(const Loader& loader, const Class& existing) {
  throw_new(errors::kLinkage, format("loader {} attempted duplicate {} definition for {}. ({})", loader.label(),
                                     kind_name(existing), existing.java_name(), describe_lineage(existing)));
}

}  // namespace godwit::vm

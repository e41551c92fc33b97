#include "base/text.h"
#include "vm/classes/module.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

constinit KnownField<Object*> loader_name_and_id{"java/lang/ClassLoader", "nameAndId"};

std::string home_of(const Class& type) {
  const Module& module = module_of(type);
  std::string home = module.name.empty() ? "unnamed module" : "module " + module.name;
  const bool is_of_the_jdk = module.location.starts_with("jrt:/java.") || module.location.starts_with("jrt:/jdk.");
  if (!module.version.empty() && !is_of_the_jdk) home += "@" + module.version;
  Object* loader = type.loader == nullptr ? nullptr : type.loader->object();
  return format("{} of loader {}", home, loader == nullptr ? "'bootstrap'" : utf8_of(loader_name_and_id.get(loader)));
}

}  // namespace

std::string class_cast_message(const Class& actual, const Class& wanted) {
  const std::string from = actual.java_name();
  const std::string to = wanted.java_name();
  const std::string homes = &module_of(actual) == &module_of(wanted)
                                ? format("{} and {} are in {}", from, to, home_of(actual))
                                : format("{} is in {}; {} is in {}", from, home_of(actual), to, home_of(wanted));
  return format("class {} cannot be cast to class {} ({})", from, to, homes);
}

}  // namespace godwit::vm

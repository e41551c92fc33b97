// What -ea, -da and -esa mean for a class.
#include <algorithm>

#include "base/options.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/loader.h"
#include "vm/objects/allocation.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using ArrayField = vm::KnownField<vm::Object*>;

constexpr std::string_view kDirectives = "java/lang/AssertionStatusDirectives";

constinit vm::KnownMethod new_directives{kDirectives, "<init>", "()V"};
constinit ArrayField class_names{kDirectives, "classes"};
constinit ArrayField class_verdicts{kDirectives, "classEnabled"};
constinit ArrayField package_names{kDirectives, "packages"};
constinit ArrayField package_verdicts{kDirectives, "packageEnabled"};
constinit vm::KnownField<bool> default_verdict{kDirectives, "deflt"};

bool applies(const AssertionRule& rule, std::string_view class_name) {
  if (!rule.is_package) return class_name == rule.name;
  if (rule.name.empty()) return !class_name.contains('.');
  return class_name.starts_with(rule.name + '.');
}

/// The most specific rule wins, and of those that apply to a class that is the one with the longest name.
bool has_assertions(const vm::Class& type) {
  const AssertionRule* best = nullptr;
  for (const AssertionRule& rule : options().assertion_rules) {
    if (applies(rule, type.java_name()) && (best == nullptr || rule.name.size() >= best->name.size())) best = &rule;
  }
  if (best != nullptr) return best->enabled;
  return type.loader->is_boot() ? options().system_assertions : options().user_assertions;
}

void list_rules(Handle directives, bool of_packages, ArrayField& names_field, ArrayField& verdicts_field) {
  std::vector<AssertionRule> rules = options().assertion_rules;
  std::erase_if(rules, [&](const AssertionRule& rule) { return rule.is_package != of_packages; });
  const Handle names(map_to_array(vm::known::string_class, rules,
                                  [](const AssertionRule& rule) { return make_text(rule.name).get(); }));
  const Handle verdicts(vm::allocate_array(vm::Type::kBoolean, names.array()->length));
  std::ranges::transform(rules, verdicts.array()->elements<bool>().begin(), &AssertionRule::enabled);
  names_field.set(directives.get(), names.get());
  verdicts_field.set(directives.get(), verdicts.get());
}

}  // namespace

GW_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* /*env*/, jclass /*unused*/, jclass type) {
  return enter_vm(
      [&] { return static_cast<jboolean>(!class_of(type).is_primitive() && has_assertions(class_of(type))); });
}

GW_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* /*env*/, jclass /*unused*/) {
  return enter_vm([] {
    const Handle directives = new_directives.construct();
    list_rules(directives, false, class_names, class_verdicts);
    list_rules(directives, true, package_names, package_verdicts);
    default_verdict.set(directives.get(), options().user_assertions);
    return directives.get();
  });
}

}  // namespace godwit::classlib

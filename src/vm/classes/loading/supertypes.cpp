#include "vm/classes/loading/supertypes.h"

#include "base/text/format.h"
#include "vm/classes/linking/access.h"
#include "vm/classes/messages.h"
#include "vm/classes/recursion.h"
#include "vm/classfile/descriptor.h"

namespace godwit::vm {
namespace {

constexpr ErrorName kClassCircularity{"java/lang/ClassCircularityError"};

/// The classes whose supertypes this thread is loading. No thread waits for another's definition, so each finds a
/// cycle by walking all of it, and a list for each thread is enough. A virtual thread is pinned while it is in here.
class WaitingForSupertypes : Pinned {
 public:
  explicit WaitingForSupertypes(const ClassPlan& plan) : plan_(plan), outer_(std::exchange(innermost_, this)) {}
  ~WaitingForSupertypes() { innermost_ = outer_; }

  static bool includes(const ClassPlan& plan) {
    for (const WaitingForSupertypes* each = innermost_; each != nullptr; each = each->outer_) {
      if (each->plan_.package.loader == plan.package.loader && each->plan_.name == plan.name) return true;
    }
    return false;
  }

 private:
  static inline thread_local const WaitingForSupertypes* innermost_ = nullptr;

  const ClassPlan& plan_;
  const WaitingForSupertypes* outer_;
};

Origin origin_of(const ClassPlan& plan) { return {dotted(plan.name), *plan.package.module}; }

[[noreturn]] void throw_incompatible(std::string_view message) { throw_new(errors::kIncompatibleClassChange, message); }

/// Empty if the sealed class permits the new one.
std::string sealing_problem(const ClassPlan& plan, const Class& sealed) {
  const Module& module = *plan.package.module;
  if (&module != &module_of(sealed)) {
    const auto name_of = [](const Module& each) { return each.is_named() ? each.name : "unnamed module"; };
    return format(
        "Failed same module check: subclass {} is in module '{}' with loader {}, and sealed class {} is in module '{}' "
        "with loader {}",
        dotted(plan.name), name_of(module), module.loader->label(), sealed.java_name(), name_of(module_of(sealed)),
        sealed.loader->label());
  }
  if (!plan.file.access.has(Access::kPublic) && &plan.package != sealed.package) {
    return format(
        "Failed same package check: non-public subclass {0} is in package '{1}' with classloader {2}, and sealed class "
        "{3} is in package '{4}' with classloader {2}",
        dotted(plan.name), plan.package.name, module.loader->label(), sealed.java_name(), sealed.package->name);
  }
  for (const PoolIndex index : sealed.file->permitted_subclasses) {
    if (sealed.file->pool.text_of(index) == plan.name) return {};
  }
  return format("Failed listed permitted subclass check: class {} is not a permitted subclass of {}", dotted(plan.name),
                sealed.java_name());
}

void check_may_inherit(const ClassPlan& plan, const Class& parent) {
  if (parent.file->is_sealed) {
    if (const std::string problem = sealing_problem(plan, parent); !problem.empty()) throw_incompatible(problem);
  }
  if (can_access(plan.package, parent)) return;
  const std::string_view relation = parent.is_interface() ? "superinterface" : "superclass";
  if (parent.is(Access::kPublic)) {
    throw_new(errors::kIllegalAccess,
              format("{} access check failed: {}", relation, describe_module_barrier(origin_of(plan), parent)));
  }
  const bool says_abstract = !parent.is_interface() && parent.is(Access::kAbstract);
  throw_new(errors::kIllegalAccess,
            format("class {} cannot access its {}{} {} ({})", dotted(plan.name), says_abstract ? "abstract " : "",
                   relation, parent.java_name(), describe_origins(origin_of(plan), parent)));
}

}  // namespace

void load_supertypes(ClassPlan& plan) {
  check_recursion_depth();
  if (WaitingForSupertypes::includes(plan)) throw_new(kClassCircularity, plan.name);
  const WaitingForSupertypes waiting(plan);
  const auto load = [&](PoolIndex index) { return &plan.package.loader->load(plan.file.pool.text_of(index)); };

  plan.interfaces = plan.arena.make_array<Class*>(plan.file.interfaces.size());
  for (std::size_t i = 0; i < plan.interfaces.size(); ++i) {
    const Class& interface = *(plan.interfaces[i] = load(plan.file.interfaces[i]));
    if (!interface.is_interface()) {
      throw_incompatible(format("class {} can not implement {}, because it is not an interface ({})", dotted(plan.name),
                                interface.java_name(), describe_origin(interface)));
    }
  }
  if (plan.file.super_class == 0) return;
  const Class& super = *(plan.super = load(plan.file.super_class));
  if (super.is_interface()) {
    throw_incompatible(format("class {} has interface {} as super class", dotted(plan.name), super.java_name()));
  }
  if (super.is(Access::kFinal)) {
    throw_incompatible(format("class {} cannot inherit from final class {}", dotted(plan.name), super.java_name()));
  }
  check_may_inherit(plan, super);
  for (const Class* interface : plan.interfaces) check_may_inherit(plan, *interface);
}

}  // namespace godwit::vm

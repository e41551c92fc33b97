// Vtables and itables.
//
// A vtable holds only methods that classes declare. A method of an interface is always found through the itable, even
// by `invokevirtual`, so there are no Miranda methods, and default methods are not searched until they are called.
#include <algorithm>

#include "base/text/format.h"
#include "vm/classes/building/builder.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

bool is_inheritable(const Method& method) {
  return !method.is(Access::kStatic) && !method.is(Access::kPrivate) && !method.is_constructor();
}

bool is_package_private(const Method& method) { return !method.is(Access::kPublic) && !method.is(Access::kProtected); }

class VtablePlanner {
 public:
  explicit VtablePlanner(const ClassPlan& plan) : plan_(plan) {
    if (plan.super != nullptr)
      result_.entries.assign(plan.super->vtable(), plan.super->vtable() + plan.super->vtable_length);
  }

  void add(Method& method, const MemberKey& key) {
    std::size_t own_slot = result_.entries.size();
    // Several slots can have one signature, if package-private methods of different packages do.
    for (const Class* ancestor = plan_.super; ancestor != nullptr; ancestor = ancestor->super) {
      const Method* inherited = ancestor->method_index.find(key);
      if (inherited == nullptr || !is_inheritable(*inherited)) continue;
      if (inherited->is(Access::kFinal) && can_override(*inherited)) throw_final_override(*inherited);
      if (inherited->dispatch != Dispatch::kVirtual) continue;
      const std::uint32_t slot = inherited->dispatch_index;
      if (result_.entries[slot] == &method || !overrides_slot(slot)) continue;
      Method* replaced = std::exchange(result_.entries[slot], &method);
      if (!replaced->overridden) result_.overridden.push_back(replaced);
      if (can_share_slot(method, *replaced, slot)) own_slot = slot;
    }
    if (method.is(Access::kFinal) || plan_.file.access.has(Access::kFinal)) return;
    if (own_slot == result_.entries.size()) result_.entries.push_back(&method);
    method.dispatch = Dispatch::kVirtual;
    method.dispatch_index = own_slot;
  }

  VtablePlan take() { return std::move(result_); }

 private:
  bool can_override(const Method& inherited) const {
    return !is_package_private(inherited) || inherited.holder->package == &plan_.package;
  }

  /// Overriding is transitive (JVMS 5.4.5), so it is enough to override any method that ever stood in the slot.
  bool overrides_slot(std::uint32_t slot) const {
    for (Class* ancestor = plan_.super; ancestor != nullptr && slot < ancestor->vtable_length;
         ancestor = ancestor->super) {
      if (can_override(*ancestor->vtable()[slot])) return true;
    }
    return false;
  }

  /// Calls of `method` may use the slot only if whatever takes the slot later also overrides `method`.
  bool can_share_slot(const Method& method, const Method& replaced, std::uint32_t slot) const {
    if (!is_package_private(method)) return true;
    return is_package_private(replaced) && can_override(replaced) && replaced.dispatch == Dispatch::kVirtual &&
           replaced.dispatch_index == slot;
  }

  [[noreturn]] void throw_final_override(const Method& inherited) const {
    throw_new(errors::kIncompatibleClassChange,
              format("class {} overrides final method {}.{}{}", dotted(plan_.name), inherited.holder->java_name(),
                     inherited.name(), inherited.descriptor()));
  }

  const ClassPlan& plan_;
  VtablePlan result_;
};

}  // namespace

VtablePlan plan_vtable(const ClassPlan& plan, std::span<Method> methods, std::span<const MemberKey> keys) {
  VtablePlanner planner(plan);
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (is_inheritable(methods[i])) planner.add(methods[i], keys[i]);
  }
  return planner.take();
}

void number_interface_methods(std::span<Method> methods) {
  for (std::size_t i = 0; i < methods.size(); ++i) {
    if (!is_inheritable(methods[i])) continue;
    methods[i].dispatch = Dispatch::kInterface;
    methods[i].dispatch_index = i;
  }
}

ItableEntry* make_itable(const Class& type, Arena& arena) {
  std::vector<Class*> interfaces;
  const auto add = [&](Class* interface) {
    if (!std::ranges::contains(interfaces, interface)) interfaces.push_back(interface);
  };
  const auto add_inherited = [&](const Class& parent) {
    for (const ItableEntry* entry = parent.itable; entry->interface != nullptr; ++entry) add(entry->interface);
  };
  // Calls search from the front, and a class is most often used through the interfaces that it names.
  for (Class* interface : type.direct_interfaces) add(interface);
  for (const Class* interface : type.direct_interfaces) add_inherited(*interface);
  if (type.super != nullptr) add_inherited(*type.super);

  const std::span<ItableEntry> itable = arena.make_array<ItableEntry>(interfaces.size() + 1);
  for (std::size_t i = 0; i < interfaces.size(); ++i) {
    itable[i].interface = interfaces[i];
    // An abstract type is never a receiver.
    if (type.is(Access::kAbstract)) continue;
    itable[i].methods = arena.make_array<std::atomic<Method*>>(interfaces[i]->methods.size()).data();
  }
  return itable.data();
}

}  // namespace godwit::vm

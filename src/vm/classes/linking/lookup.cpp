// Field and method lookup (JVMS 5.4.3.2 to 5.4.3.4), and method selection (5.4.6).
#include "vm/classes/linking/lookup.h"

#include <algorithm>

#include "base/text/format.h"
#include "vm/classes/messages.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

MemberKey key_of(const Method& method) { return MemberKey::of_method(method.name(), method.descriptor()); }

bool can_have_polymorphic_methods(const Class& type) {
  return type.name == "java/lang/invoke/MethodHandle" || type.name == "java/lang/invoke/VarHandle";
}

Method* find_polymorphic(const Class& type, std::string_view name) {
  if (!can_have_polymorphic_methods(type)) return nullptr;
  for (Method& method : type.methods) {
    if (method.name() == name && is_signature_polymorphic(method)) return &method;
  }
  return nullptr;
}

/// Of Object's methods, an interface has only the public instance ones.
bool is_member_of(const Class& type, const Method& method) {
  return !type.is_interface() || method.holder == &type || (method.is(Access::kPublic) && !method.is(Access::kStatic));
}

/// The first in the order of JVMS 5.4.3.2, which goes depth first.
Field* find_in_interfaces(const Class& type, const MemberKey& key) {
  // The itable has each interface once, where a walk may meet one exponentially often. So it guides the walk.
  const auto reaches_field = [&](const Class* interface) {
    if (interface->field_index.find(key) != nullptr) return true;
    for (const ItableEntry* entry = interface->itable; entry->interface != nullptr; ++entry) {
      if (entry->interface->field_index.find(key) != nullptr) return true;
    }
    return false;
  };
  for (const Class* each = &type;;) {
    const auto next = std::ranges::find_if(each->direct_interfaces, reaches_field);
    if (next == each->direct_interfaces.end()) return nullptr;
    each = *next;
    if (Field* field = each->field_index.find(key)) return field;
  }
}

ItableEntry* itable_entry_of(const Class& receiver, const Class& interface) {
  for (ItableEntry* entry = receiver.itable; entry->interface != nullptr; ++entry) {
    if (entry->interface == &interface) return entry;
  }
  return nullptr;
}

Method* sole_default(const Class& type, const MemberKey& key) {
  const InterfaceMethods found(type, key);
  return found.defaults.size() == 1 ? found.defaults.front() : nullptr;
}

/// What a call of an interface's method arrives at, whether or not it can be run.
Method* implementation_of(const Class& receiver, const Method& resolved) {
  const MemberKey key = key_of(resolved);
  Method* method = find_in_superclasses(
      receiver, key, [](const Method& each) { return !each.is(Access::kStatic) && !each.is(Access::kPrivate); });
  return method != nullptr ? method : sole_default(receiver, key);
}

Method* select_from_interface(const Class& receiver, const Method& resolved) {
  const ItableEntry* entry = itable_entry_of(receiver, *resolved.holder);
  if (entry == nullptr) return nullptr;
  std::atomic<Method*>* cached = entry->methods == nullptr ? nullptr : &entry->methods[resolved.dispatch_index];
  if (Method* method = cached == nullptr ? nullptr : cached->load(std::memory_order_acquire)) return method;
  Method* method = implementation_of(receiver, resolved);
  if (method == nullptr || method->is(Access::kAbstract) || !method->is(Access::kPublic)) return nullptr;
  if (cached != nullptr) cached->store(method, std::memory_order_release);
  return method;
}

/// `selected` is abstract, or null if no class has the method.
[[noreturn]] void throw_no_implementation(const Class& receiver, const Method& resolved, const Method* selected) {
  const InterfaceMethods inherited(receiver, key_of(resolved));
  if (selected == nullptr && inherited.defaults.size() > 1) {
    std::string message = "Conflicting default methods:";
    for (const Method* method : inherited.defaults) message += format(" {}.{}", method->holder->name, method->name());
    throw_new(errors::kIncompatibleClassChange, message);
  }
  if (selected == nullptr && !resolved.is(Access::kAbstract)) {
    throw_new(errors::kAbstractMethod,
              format("Method {}.{}{} is abstract", receiver.name, resolved.name(), resolved.descriptor()));
  }
  std::string message =
      format("Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
             receiver.java_name(), resolved.is(Access::kAbstract) ? "abstract " : "",
             source_signature(resolved.name(), resolved.descriptor()), kind_name(*resolved.holder),
             resolved.holder->java_name());
  if (selected != nullptr && selected != &resolved) {
    message += format(" Selected method is 'abstract {}'.", selected->describe());
  }
  throw_new(errors::kAbstractMethod, message);
}

}  // namespace

InterfaceMethods::InterfaceMethods(const Class& type, const MemberKey& key) {
  std::vector<Method*> candidates;
  for (const ItableEntry* entry = type.itable; entry->interface != nullptr; ++entry) {
    Method* method = entry->interface->method_index.find(key);
    if (method != nullptr && method->dispatch == Dispatch::kInterface) candidates.push_back(method);
  }
  for (Method* method : candidates) {
    const auto overrides = [&](const Method* other) {
      return other != method && other->holder->is_subtype_of(*method->holder);
    };
    if (std::ranges::any_of(candidates, overrides)) continue;
    if (!method->is(Access::kAbstract)) {
      defaults.push_back(method);
    } else if (any_abstract == nullptr) {
      any_abstract = method;
    }
  }
}

Field* find_field(Class& type, std::string_view name, std::string_view descriptor) {
  const MemberKey key = MemberKey::of_field(name, descriptor);
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (Field* field = each->field_index.find(key)) return field;
    if (Field* field = find_in_interfaces(*each, key)) return field;
  }
  return nullptr;
}

Method* find_method(Class& type, std::string_view name, std::string_view descriptor) {
  const MemberKey key = MemberKey::of_method(name, descriptor);
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->method_index.find(key);
    if (method == nullptr) method = find_polymorphic(*each, name);
    if (method != nullptr && is_member_of(type, *method)) return method;
  }
  const InterfaceMethods inherited(type, key);
  return inherited.defaults.empty() ? inherited.any_abstract : inherited.defaults.front();
}

bool is_signature_polymorphic(const Method& method) {
  return method.is(Access::kNative) && method.is(Access::kVarargs) && can_have_polymorphic_methods(*method.holder) &&
         method.descriptor().starts_with("([Ljava/lang/Object;)");
}

Method* select_method_or_null(Class& receiver, Method& resolved) {
  if (resolved.dispatch == Dispatch::kInterface) return select_from_interface(receiver, resolved);
  if (!receiver.is_subtype_of(*resolved.holder)) return nullptr;
  if (resolved.dispatch == Dispatch::kDirect) return resolved.is(Access::kAbstract) ? nullptr : &resolved;
  if (receiver.is_interface()) return nullptr;
  Method* method = receiver.vtable()[resolved.dispatch_index];
  return method->is(Access::kAbstract) ? nullptr : method;
}

Method& select_method(Class& receiver, Method& resolved) {
  if (Method* method = select_method_or_null(receiver, resolved)) return *method;
  if (!receiver.is_subtype_of(*resolved.holder)) {
    throw_new(errors::kIncompatibleClassChange, format("Class {} does not implement the requested interface {}",
                                                       receiver.java_name(), resolved.holder->java_name()));
  }
  if (resolved.dispatch == Dispatch::kVirtual && !receiver.is_interface()) {
    throw_no_implementation(receiver, resolved, receiver.vtable()[resolved.dispatch_index]);
  }
  const Method* found = implementation_of(receiver, resolved);
  if (found != nullptr && !found->is(Access::kPublic)) {
    throw_new(errors::kIllegalAccess, format("'{}'", found->describe()));
  }
  throw_no_implementation(receiver, resolved, found);
}

Method& select_special(Class& start, Method& resolved) {
  const MemberKey key = key_of(resolved);
  Method* method = find_in_superclasses(
      start, key, [&](const Method& each) { return !each.is(Access::kStatic) && is_member_of(start, each); });
  if (method == nullptr) method = sole_default(start, key);
  if (method != nullptr && !method->is(Access::kAbstract)) return *method;
  if (method == nullptr && InterfaceMethods(start, key).defaults.size() > 1) {
    throw_no_implementation(start, resolved, nullptr);
  }
  throw_new(
      errors::kAbstractMethod,
      format("'{}'", source_signature(format("{}.{}", start.java_name(), resolved.name()), resolved.descriptor())));
}

}  // namespace godwit::vm

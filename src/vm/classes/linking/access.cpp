#include "vm/classes/linking/access.h"

#include "base/text/format.h"
#include "vm/classes/messages.h"
#include "vm/classes/resolution.h"
#include "vm/objects/exceptions.h"

namespace godwit::vm {
namespace {

constexpr ErrorName kVirtualMachineError{"java/lang/VirtualMachineError"};

/// The host that the class claims, if that host agrees. A claim that fails is no error: the class is its own host.
Class* validated_nest_host(Class& type) {
  if (type.file == nullptr || type.file->nest_host == 0) return nullptr;
  const HandleScope scope;
  try {
    Class& host = resolve_class(type, type.file->nest_host);
    if (host.file == nullptr || host.package != type.package) return nullptr;
    for (const PoolIndex member : host.file->nest_members) {
      if (host.file->pool.text_of(member) == type.name) return &host;
    }
  } catch (const JavaException&) {
    const Handle thrown = take_thrown();
    if (is_error(thrown.get(), kVirtualMachineError)) throw_object(thrown.get());
  }
  return nullptr;
}

}  // namespace

bool can_access(const Package& from, const Class& type) {
  // An array has its element's package and visibility.
  if (type.package == nullptr || type.package == &from) return true;
  if (!type.is(Access::kPublic)) return false;
  const Module& reader = *from.module;
  const Module& owner = *type.package->module;
  return reader.reads(owner) && owner.exports(*type.package, reader);
}

bool can_access(Class& from, Class& type) {
  return from.package == nullptr ? type.is(Access::kPublic) : can_access(*from.package, type);
}

void check_access(Class& from, Class& type) {
  if (can_access(from, type)) return;
  const Class& element = type.element();
  if (element.is(Access::kPublic)) throw_new(errors::kIllegalAccess, describe_module_barrier(from, element));
  throw_new(errors::kIllegalAccess, format("failed to access class {} from class {} ({})", element.java_name(),
                                           from.java_name(), describe_origins(element, from)));
}

bool can_access_member(Class& from, const Class& named, Class& holder, Flags<Access> access) {
  if (access.has(Access::kPublic) || &from == &holder) return true;
  if (access.has(Access::kPrivate)) return &nest_host_of(from) == &nest_host_of(holder);
  if (from.package == holder.package) return true;
  if (!access.has(Access::kProtected) || !from.is_subtype_of(holder)) return false;
  return access.has(Access::kStatic) || from.is_subtype_of(named) || named.is_subtype_of(from);
}

Class& nest_host_of(Class& type) {
  Class* existing = type.known_nest_host;
  if (existing != nullptr) return *existing;
  Class* claimed = validated_nest_host(type);
  Class* host = claimed != nullptr ? claimed : &type;
  return type.known_nest_host.compare_exchange_strong(existing, host) ? *host : *existing;
}

}  // namespace godwit::vm

// java.lang.invoke.MemberName: the class library's reference to a field or a method, which the VM resolves.
//
//    a method:  MemberName.method -> ResolvedMethodName.vmTarget = Method*
//    a field:   MemberName.vmField = Field*
//
// A Method knows how it is dispatched and a Field where it is, so a MemberName holds no index or offset of its own.
// Unless it says otherwise, a function here may reach a safepoint and throw JavaException.
#pragma once

#include <cstdint>

#include "vm/classes/class.h"

namespace godwit::vm {

/// What a method handle does with its member (JVMS 5.4.3.5).
enum class RefKind : std::uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

constexpr bool is_field_kind(RefKind kind) { return kind <= RefKind::kPutStatic; }

struct MemberQuery {
  RefKind kind;
  Class* type;
  std::string_view name;
  std::string_view descriptor;
  /// Whose loader constraints, and whose access to a method, are checked; null for no such checks.
  Class* from;
};

/// These link as the instruction for the query's kind would. The class library itself checks access to a field, and
/// whether it is static.
Field& link_queried_field(const MemberQuery& query);
Method& link_queried_method(const MemberQuery& query);

Object* make_resolved_method_name(Method& method);

/// `type` is a descriptor already, a Class or a MethodType. No safepoint.
std::string descriptor_of_type(Object* type);

/// What a MemberName has been resolved to, or null. No safepoint.
Method* method_of_member_name(Object* member_name);
Field* field_of_member_name(Object* member_name);
RefKind kind_of_member_name(Object* member_name);

/// Makes it stand for a reflected member. It stays empty for a signature-polymorphic method, which has no one type.
void init_member_name(Handle member_name, Method& method);
void init_member_name(Handle member_name, Field& field);

/// Resolves the class, name and type that it holds. If `speculative`, a failure returns false and throws nothing.
bool resolve_member_name(Handle member_name, Class* from, bool speculative);

/// Fills in whichever of the class, the name and the type of a resolved MemberName is null.
void expand_member_name(Handle member_name);

}  // namespace godwit::vm

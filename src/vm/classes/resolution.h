// Resolution of symbolic references, and selection of methods (JVMS 5.4.3 to 5.4.6).
//
// Unless it says otherwise, a function here may reach a safepoint and throw JavaException. None initialises a class.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// Remembers the result, and a LinkageError too.
Class& resolve_class(Class& from, PoolIndex index);

/// What `resolve_class` has remembered, or null. No safepoint.
Class* resolved_class_or_null(const Class& from, PoolIndex index);

/// The root that holds an interned string, a mirror, a method type, a method handle or a dynamic constant, the last
/// boxed if it is primitive. Remembers the first result of racing threads, and a LinkageError too.
gc::Slot& resolve_constant(Class& from, PoolIndex index);

/// Lookup alone, through supertypes, with no checks. No safepoint; null if there is none.
Field* find_field(Class& type, std::string_view name, std::string_view descriptor);
Method* find_method(Class& type, std::string_view name, std::string_view descriptor);

/// A member as an instruction or a MemberName names it.
struct MemberReference {
  Class* type;
  std::string_view name;
  std::string_view descriptor;
  /// kGetstatic to kInvokeinterface.
  Bytecode use;
  /// Whose access and loader constraints are checked; null for no such checks.
  Class* from;
  /// Whether it is an InterfaceMethodref.
  bool names_interface = false;
  /// The method that holds the instruction, for the rule on writing finals; null for no such check.
  const Method* from_method = nullptr;
  bool checks_access = true;
};

/// Resolves and then makes the linking checks of the instruction `use`.
Field& link_field(const MemberReference& reference);

/// Likewise. For kInvokespecial the result is the selected method. A signature-polymorphic method is returned as it is
/// declared, whatever the descriptor.
Method& link_method(const MemberReference& reference);

bool is_signature_polymorphic(const Method& method);

/// The method that a virtual or interface call runs, or IncompatibleClassChangeError, AbstractMethodError or
/// IllegalAccessError. Fills in the receiver class's itable.
Method& select_method(Class& receiver, Method& resolved);

/// The same with no safepoint, and null in place of an error.
Method* select_method_or_null(Class& receiver, Method& resolved);

bool can_access(Class& from, Class& type);
Class& nest_host_of(Class& type);

}  // namespace godwit::vm

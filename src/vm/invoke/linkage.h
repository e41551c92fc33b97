// The VM's side of java.lang.invoke: upcalls that link call sites and make constants.
//
// These may reach a safepoint and throw JavaException. They remember nothing: their callers do.
#pragma once

#include "vm/classes/class.h"

namespace godwit::vm {

/// A linked site calls the static method `target` with its own arguments and then `appendix`. A surplus last argument
/// is harmless in the calling convention, so a null appendix is passed too.
struct CallSiteLink {
  Method* target;
  Handle appendix;
};

/// For an `invokedynamic` whose constant is at `index`.
CallSiteLink link_dynamic_call(Class& from, PoolIndex index);

/// For MethodHandle.invoke and invokeExact, and VarHandle's access methods.
CallSiteLink link_polymorphic_call(Class& from, Method& declared, std::string_view descriptor);

/// Whether it is invokeBasic or one of the linkTo methods, which the VM implements itself, or an instance of one.
bool is_linker(const Method& method);

/// The instance of a linker for `descriptor`, erased to basic types: a native, hidden, directly dispatched method of
/// MethodHandle that is not among its declared ones, and whose body the translator makes.
Method& linker_instance(Method& declared, std::string_view descriptor);

/// For a constant of the tags kMethodType, kMethodHandle and kDynamic.
Object* make_invoke_constant(Class& from, PoolIndex index);

}  // namespace godwit::vm

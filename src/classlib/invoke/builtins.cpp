#include "classlib/invoke/builtins.h"

#include "base/text/format.h"
#include "classlib/reflection/members.h"
#include "classlib/system/registration.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/allocation.h"
#include "vm/objects/boxing.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::Object;

constinit vm::KnownField<Object*> call_site_target{"java/lang/invoke/CallSite", "target"};

/// In a Lookup's modes. The trusted lookup has it too.
constexpr std::int32_t kUnconditionalMode = 0x20;

void init(Handle member_name, Object* reflected) {
  if (vm::Class::of(reflected).name == "java/lang/reflect/Field") {
    vm::init_member_name(member_name, field_of(reflected));
  } else {
    vm::init_member_name(member_name, method_of(reflected));
  }
}

Object* resolve(Handle member_name, Object* caller, std::int32_t lookup_modes, bool speculative) {
  // The public lookup's class is only a placeholder, whose loader must not be constrained.
  const bool has_caller = caller != nullptr && (lookup_modes & kUnconditionalMode) == 0;
  vm::Class* from = has_caller ? &vm::Class::from_mirror(caller) : nullptr;
  return vm::resolve_member_name(member_name, from, speculative) ? member_name.get() : nullptr;
}

std::int64_t field_offset(Object* member_name) {
  const vm::Field* field = vm::field_of_member_name(member_name);
  if (field == nullptr) vm::throw_new(vm::errors::kInternal, "the MemberName is not of a resolved field");
  return static_cast<std::int64_t>(field->offset);
}

/// A static field's offset is its address.
Object* static_field_base() { return nullptr; }

/// For the class library's assertions: a field's offset and class, or a method's index, negative if the call is direct,
/// and its MemberName.
Object* member_info(Handle member_name) {
  const vm::Field* field = vm::field_of_member_name(member_name.get());
  const vm::RefKind kind = vm::kind_of_member_name(member_name.get());
  std::int64_t index = -1;
  if (field != nullptr) {
    index = static_cast<std::int64_t>(field->offset);
  } else if (kind == vm::RefKind::kInvokeVirtual || kind == vm::RefKind::kInvokeInterface) {
    index = vm::method_of_member_name(member_name.get())->dispatch_index;
  }
  const Handle boxed(vm::box(vm::Type::kLong, vm::to_word(index)));
  vm::Array* pair = vm::allocate_array(vm::known::object_class.get().array_class(), 2);
  pair->elements<gc::Slot>()[0].store(boxed.get());
  pair->elements<gc::Slot>()[1].store(field != nullptr ? field->holder->mirror() : member_name.get());
  return pair;
}

/// Compiled code never folds the target of a call site that can change, so there is nothing to invalidate.
void set_target(Object* site, Object* target) { call_site_target.set(site, target); }

void set_target_volatile(Object* site, Object* target) { call_site_target.in(site).exchange(target); }

void copy_out_bootstrap_arguments() {
  vm::throw_new(vm::errors::kInternal, "the VM passes all of a bootstrap method's arguments at once");
}

/// Bytecode never reaches the declared body of a signature-polymorphic method. Reflection and JNI do.
Word refuse_method_handle_call(vm::Method& method, const Word* /*arguments*/) {
  vm::throw_new(vm::errors::kUnsupportedOperation,
                format("MethodHandle.{} cannot be invoked reflectively", method.name()));
}

void refuse_var_handle_call() {
  vm::throw_new(vm::errors::kUnsupportedOperation, "VarHandle access mode methods cannot be invoked reflectively");
}

// clang-format off
constexpr std::array kAccessModes = {
    "get", "getVolatile", "getOpaque", "getAcquire",
    "set", "setVolatile", "setOpaque", "setRelease",
    "compareAndSet", "compareAndExchange", "compareAndExchangeAcquire", "compareAndExchangeRelease",
    "weakCompareAndSet", "weakCompareAndSetPlain", "weakCompareAndSetAcquire", "weakCompareAndSetRelease",
    "getAndSet", "getAndSetAcquire", "getAndSetRelease",
    "getAndAdd", "getAndAddAcquire", "getAndAddRelease",
    "getAndBitwiseOr", "getAndBitwiseOrAcquire", "getAndBitwiseOrRelease",
    "getAndBitwiseAnd", "getAndBitwiseAndAcquire", "getAndBitwiseAndRelease",
    "getAndBitwiseXor", "getAndBitwiseXorAcquire", "getAndBitwiseXorRelease",
};
// clang-format on

}  // namespace

void register_invoke_builtins() {
  register_builtins("java/lang/invoke/MethodHandleNatives",
                    {
                        {"registerNatives", do_nothing},
                        {"init", vm::kBuiltin<init>},
                        {"expand", vm::kBuiltin<vm::expand_member_name>},
                        {"resolve", vm::kBuiltin<resolve>},
                        {"objectFieldOffset", vm::kBuiltin<field_offset>},
                        {"staticFieldOffset", vm::kBuiltin<field_offset>},
                        {"staticFieldBase", vm::kBuiltin<static_field_base>},
                        {"getMemberVMInfo", vm::kBuiltin<member_info>},
                        {"setCallSiteTargetNormal", vm::kBuiltin<set_target>},
                        {"setCallSiteTargetVolatile", vm::kBuiltin<set_target_volatile>},
                        {"copyOutBootstrapArguments", vm::kBuiltin<copy_out_bootstrap_arguments>},
                        {"getNamedCon", do_nothing},  // No constants to compare with the library's.
                    });
  for (const char* name : {"invoke", "invokeExact"}) {
    vm::register_builtin("java/lang/invoke/MethodHandle", name, {}, refuse_method_handle_call);
  }
  for (const char* name : kAccessModes) {
    vm::register_builtin("java/lang/invoke/VarHandle", name, {}, vm::kBuiltin<refuse_var_handle_call>);
  }
}

}  // namespace godwit::classlib

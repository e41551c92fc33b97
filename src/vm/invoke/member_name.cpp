#include "vm/invoke/member_name.h"

#include "base/text/format.h"
#include "vm/classes/initialization.h"
#include "vm/classes/resolution.h"
#include "vm/invoke/linkage.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/finalizers.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kMemberName = "java/lang/invoke/MemberName";
constexpr std::string_view kResolvedMethodName = "java/lang/invoke/ResolvedMethodName";

constinit KnownField<Object*> class_field{kMemberName, "clazz"};
constinit KnownField<Object*> name_field{kMemberName, "name"};
constinit KnownField<Object*> type_field{kMemberName, "type"};
constinit KnownField<std::int32_t> flags_field{kMemberName, "flags"};
constinit KnownField<Object*> method_field{kMemberName, "method"};
constinit KnownClass resolved_method_name_class{kResolvedMethodName};
constinit KnownField<Object*> holder_field{kResolvedMethodName, "vmholder"};
constinit KnownField<Object*> result_type_field{"java/lang/invoke/MethodType", "rtype"};
constinit KnownField<Object*> parameter_types_field{"java/lang/invoke/MethodType", "ptypes"};

// MemberName.flags: the member's access flags, then these.
constexpr std::int32_t kIsMethod = 0x10000;
constexpr std::int32_t kIsConstructor = 0x20000;
constexpr std::int32_t kIsField = 0x40000;
constexpr std::int32_t kIsCallerSensitive = 0x100000;
constexpr std::int32_t kIsTrustedFinal = 0x200000;
constexpr int kKindShift = 24;
constexpr std::int32_t kKindMask = 0xF;

constexpr std::int32_t kind_bits(RefKind kind) { return static_cast<std::int32_t>(kind) << kKindShift; }

void append_descriptor(std::string& text, Object* mirror) {
  const Class& type = Class::from_mirror(mirror);
  if (type.is_primitive()) {
    text += letter_of(type.type);
  } else if (type.is_array()) {
    text += type.name;
  } else {
    text.append("L").append(type.name).append(";");
  }
}

/// The cheapest kind of call that reaches the right target, given how the method was asked for.
RefKind kind_of_call(const Method& method, const Class& named_in, RefKind requested) {
  if (method.is(Access::kStatic)) return RefKind::kInvokeStatic;
  if (method.dispatch == Dispatch::kDirect || requested == RefKind::kInvokeSpecial) return RefKind::kInvokeSpecial;
  return method.holder->is_interface() && named_in.is_interface() ? RefKind::kInvokeInterface : RefKind::kInvokeVirtual;
}

void fill_in(Handle member_name, Method& method, Class& named_in, RefKind requested) {
  const RefKind kind = kind_of_call(method, named_in, requested);
  // The class library wants a class for a virtual call, even if that class has the method from an interface.
  const Class& holder = kind == RefKind::kInvokeVirtual && method.holder->is_interface() ? named_in : *method.holder;
  Object* resolved = make_resolved_method_name(method);
  method_field.set(member_name.get(), resolved);
  class_field.set(member_name.get(), holder.mirror());
  flags_field.set(member_name.get(), method.info->access.bits | kind_bits(kind) |
                                         (method.is_constructor() ? kIsConstructor : kIsMethod) |
                                         (method.has(Hint::kCallerSensitive) ? kIsCallerSensitive : 0));
}

void fill_in(Object* member_name, Field& field, bool is_setter) {
  const RefKind getter = field.is(Access::kStatic) ? RefKind::kGetStatic : RefKind::kGetField;
  const RefKind setter = field.is(Access::kStatic) ? RefKind::kPutStatic : RefKind::kPutField;
  known::member_name_field.set(member_name, &field);
  class_field.set(member_name, field.holder->mirror());
  flags_field.set(member_name, field.info->access.bits | kind_bits(is_setter ? setter : getter) | kIsField |
                                   (field.is_trusted_final() ? kIsTrustedFinal : 0));
}

void resolve(Handle member_name, const MemberQuery& query) {
  const ErrorName missing = is_field_kind(query.kind) ? errors::kNoSuchField : errors::kNoSuchMethod;
  if (query.type->is_primitive() || query.name == "<clinit>") throw_new(missing, query.name);
  link(*query.type);
  if (is_field_kind(query.kind)) {
    Field& field = link_queried_field(query);
    fill_in(member_name.get(), field, query.kind >= RefKind::kPutField);
    return;
  }
  Method* method = &link_queried_method(query);
  if (is_linker(*method)) {
    method = &linker_instance(*method, query.descriptor);
  } else if (is_signature_polymorphic(*method)) {
    throw_new(missing, format("{} is linked for each call site", method->describe()));
  }
  fill_in(member_name, *method, *query.type, query.kind);
}

/// The class library probes for many lambda forms that were not generated ahead of time. This spares it the exceptions.
bool is_certainly_missing(const MemberQuery& query) {
  return query.kind == RefKind::kInvokeStatic && !query.name.starts_with("linkTo") && !query.type->is_primitive() &&
         find_method(*query.type, query.name, query.descriptor) == nullptr;
}

}  // namespace

std::string descriptor_of_type(Object* type) {
  if (&Class::of(type) == &known::string_class.get()) return utf8_of(type);
  std::string text;
  if (&Class::of(type) == &known::class_class.get()) {
    append_descriptor(text, type);
    return text;
  }
  text += '(';
  for (gc::Slot& parameter : static_cast<Array*>(parameter_types_field.get(type))->elements<gc::Slot>()) {
    append_descriptor(text, parameter.load());
  }
  text += ')';
  append_descriptor(text, result_type_field.get(type));
  return text;
}

Field& link_queried_field(const MemberQuery& query) {
  const Field* found = find_field(*query.type, query.name, query.descriptor);
  const Bytecode use = found != nullptr && found->is(Access::kStatic) ? Bytecode::kGetstatic : Bytecode::kGetfield;
  return link_field({.type = query.type,
                     .name = query.name,
                     .descriptor = query.descriptor,
                     .use = use,
                     .from = query.from,
                     .checks_access = false});
}

Method& link_queried_method(const MemberQuery& query) {
  MemberReference reference{.type = query.type,
                            .name = query.name,
                            .descriptor = query.descriptor,
                            .use = Bytecode::kInvokespecial,
                            .from = query.from,
                            .names_interface = query.type->is_interface()};
  if (query.kind == RefKind::kInvokeStatic) {
    reference.use = Bytecode::kInvokestatic;
  } else if (query.kind == RefKind::kInvokeVirtual) {
    reference.use = Bytecode::kInvokevirtual;
    reference.names_interface = false;
  } else if (query.kind == RefKind::kInvokeInterface) {
    reference.use = Bytecode::kInvokeinterface;
    reference.names_interface = true;
  }
  return link_method(reference);
}

Object* make_resolved_method_name(Method& method) {
  Object* resolved = allocate_instance(resolved_method_name_class.get());
  known::resolved_method_target.set(resolved, &with_finalizer_check(method, nullptr));
  holder_field.set(resolved, method.holder->mirror());
  return resolved;
}

Method* method_of_member_name(Object* member_name) {
  Object* resolved = method_field.get(member_name);
  return resolved != nullptr ? known::resolved_method_target.get(resolved) : nullptr;
}

Field* field_of_member_name(Object* member_name) { return known::member_name_field.get(member_name); }

RefKind kind_of_member_name(Object* member_name) {
  return static_cast<RefKind>(flags_field.get(member_name) >> kKindShift & kKindMask);
}

void init_member_name(Handle member_name, Method& method) {
  if (is_signature_polymorphic(method)) return;
  link(*method.holder);
  fill_in(member_name, method, *method.holder, RefKind::kInvokeVirtual);
}

void init_member_name(Handle member_name, Field& field) { fill_in(member_name.get(), field, false); }

bool resolve_member_name(Handle member_name, Class* from, bool speculative) {
  Object* object = member_name.get();
  if (method_of_member_name(object) != nullptr || field_of_member_name(object) != nullptr) return true;
  if (class_field.get(object) == nullptr || name_field.get(object) == nullptr || type_field.get(object) == nullptr) {
    throw_new(errors::kIllegalArgument, "nothing to resolve");
  }
  Class& named = Class::from_mirror(class_field.get(object));
  const std::string name = utf8_of(name_field.get(object));
  const std::string descriptor = descriptor_of_type(type_field.get(object));
  const MemberQuery query{.kind = kind_of_member_name(object),
                          .type = named.is_array() ? named.super : &named,
                          .name = name,
                          .descriptor = descriptor,
                          .from = from};
  if (speculative && is_certainly_missing(query)) return false;
  try {
    resolve(member_name, query);
    return true;
  } catch (const JavaException&) {
    if (!speculative) throw;
    const Handle thrown = take_thrown();
    if (!is_error(thrown.get(), errors::kLinkage)) throw_object(thrown.get());
    return false;
  }
}

void expand_member_name(Handle member_name) {
  const Method* method = method_of_member_name(member_name.get());
  const Field* field = field_of_member_name(member_name.get());
  if (method == nullptr && field == nullptr) throw_new(errors::kInternal, "nothing to expand");
  const MemberInfo& info = method != nullptr ? static_cast<const MemberInfo&>(*method->info) : *field->info;
  if (class_field.get(member_name.get()) == nullptr) {
    class_field.set(member_name.get(), (method != nullptr ? method->holder : field->holder)->mirror());
  }
  if (name_field.get(member_name.get()) == nullptr) {
    Object* name = intern(info.name);
    name_field.set(member_name.get(), name);
  }
  if (type_field.get(member_name.get()) == nullptr) {
    Object* descriptor = make_string(info.descriptor);
    type_field.set(member_name.get(), descriptor);
  }
}

}  // namespace godwit::vm

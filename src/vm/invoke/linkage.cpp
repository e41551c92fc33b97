#include "vm/invoke/linkage.h"

#include <vector>

#include "base/text/format.h"
#include "vm/classes/linking/access.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/invoke/member_name.h"
#include "vm/objects/allocation.h"
#include "vm/objects/boxing.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";
constexpr ErrorName kBootstrapMethodError{"java/lang/BootstrapMethodError"};

constinit KnownMethod find_method_type{kNatives, "findMethodHandleType",
                                       "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constinit KnownMethod link_handle_constant{
    kNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
constinit KnownMethod link_dynamic_constant{
    kNatives, "linkDynamicConstant",
    "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"};
constinit KnownMethod link_call_site{kNatives, "linkCallSite",
                                     "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                     "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
constinit KnownMethod link_polymorphic{kNatives, "linkMethod",
                                       "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                                       "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};

Handle make_array(KnownClass& element, std::size_t length) {
  return Handle(allocate_array(element.get().array_class(), static_cast<std::int32_t>(length)));
}

gc::Slot& element_of(Handle array, std::size_t index) { return array.array()->elements<gc::Slot>()[index]; }

Class& load_accessible(Class& from, std::string_view descriptor) {
  Class& type = from.loader->load_descriptor(descriptor);
  if (!type.is_primitive()) check_access(from, type);
  return type;
}

Handle make_method_type(Class& from, std::string_view descriptor) {
  std::vector<Class*> parameters;
  const std::string_view result_descriptor = for_each_parameter(
      descriptor, [&](std::string_view parameter) { parameters.push_back(&load_accessible(from, parameter)); });
  const Class& result = load_accessible(from, result_descriptor);
  const Handle mirrors = make_array(known::class_class, parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) element_of(mirrors, i).store(parameters[i]->mirror());
  return find_method_type.call<Handle>(Handle(result.mirror()), mirrors);
}

/// A MethodType for a method descriptor, and a Class for a field descriptor.
Handle make_type(Class& from, std::string_view descriptor) {
  if (descriptor.starts_with('(')) return make_method_type(from, descriptor);
  return Handle(load_accessible(from, descriptor).mirror());
}

Handle make_method_handle(Class& from, PoolIndex index) {
  const ConstantPool& pool = from.file->pool;
  const auto kind = static_cast<RefKind>(pool.entries[index].first);
  const PoolIndex member = pool.entries[index].second;
  const auto [name, descriptor] = pool.name_and_type_of(member);
  Class& holder = resolve_class(from, pool.class_of(member));

  // The class library looks the member up again, but a bad reference has to fail as the instruction would.
  const MemberQuery query{.kind = kind, .type = &holder, .name = name, .descriptor = descriptor, .from = &from};
  if (is_field_kind(kind)) {
    link_queried_field(query);
  } else if (holder.is_interface() != (pool.tag(member) == Tag::kInterfaceMethodRef)) {
    throw_new(errors::kIncompatibleClassChange,
              format("Inconsistent constant pool data in classfile for class {}. Method '{}' at index {} must be {}",
                     from.java_name(), name, index,
                     holder.is_interface() ? "CONSTANT_InterfaceMethodRef" : "CONSTANT_MethodRef"));
  } else {
    link_queried_method(query);
  }

  const Handle type = make_type(from, descriptor);
  const Handle name_string(intern(name));
  return link_handle_constant.call<Handle>(Handle(from.mirror()), static_cast<std::int32_t>(kind),
                                           Handle(holder.mirror()), name_string, type);
}

Object* boxed_constant(Class& from, PoolIndex index) {
  const Constant& constant = from.file->pool.entries[index];
  switch (constant.tag) {
    case Tag::kInteger: return box(Type::kInt, constant.bits);
    case Tag::kFloat: return box(Type::kFloat, constant.bits);
    case Tag::kLong: return box(Type::kLong, constant.bits);
    case Tag::kDouble: return box(Type::kDouble, constant.bits);
    default: return resolve_constant(from, index).load();
  }
}

/// In the form that the class library expects: null for none, one by itself unless it is null or an array, and
/// otherwise an Object[].
Handle make_static_arguments(Class& from, std::span<const PoolIndex> indexes) {
  if (indexes.empty()) return {};
  const Handle array = make_array(known::object_class, indexes.size());
  for (std::size_t i = 0; i < indexes.size(); ++i) {
    Object* argument = boxed_constant(from, indexes[i]);
    if (indexes.size() == 1 && argument != nullptr && !argument->shape().is_array()) return Handle(argument);
    element_of(array, i).store(argument);
  }
  return array;
}

/// Resolves what a dynamic constant or call site names (JVMS 5.4.3.6), and passes it to `upcall` with `extra`.
template <typename... Extra>
Handle bootstrap(KnownMethod& upcall, Class& from, PoolIndex index, Extra... extra) {
  const BootstrapMethod& method = from.file->bootstrap_methods[from.file->pool.entries[index].first];
  const auto [name, descriptor] = from.file->pool.name_and_type_of(index);
  try {
    const Handle handle(resolve_constant(from, method.method_handle).load());
    const Handle name_string(intern(name));
    const Handle type = make_type(from, descriptor);
    const Handle arguments = make_static_arguments(from, method.arguments);
    return upcall.call<Handle>(Handle(from.mirror()), handle, name_string, type, arguments, extra...);
  } catch (const JavaException&) {
    const Handle thrown = take_thrown();
    if (is_error(thrown.get(), errors::kError)) throw_object(thrown.get());
    throw_new(kBootstrapMethodError, format("cannot link {} {}", name, descriptor), thrown);
  }
}

CallSiteLink link_to(Handle member_name, Handle appendix_box) {
  return {method_of_member_name(member_name.get()), Handle(element_of(appendix_box, 0).load())};
}

}  // namespace

CallSiteLink link_dynamic_call(Class& from, PoolIndex index) {
  const Handle appendix_box = make_array(known::object_class, 1);
  return link_to(bootstrap(link_call_site, from, index, appendix_box), appendix_box);
}

CallSiteLink link_polymorphic_call(Class& from, Method& declared, std::string_view descriptor) {
  const Handle type = make_method_type(from, descriptor);
  const Handle name(intern(declared.name()));
  const Handle appendix_box = make_array(known::object_class, 1);
  const auto member_name =
      link_polymorphic.call<Handle>(Handle(from.mirror()), static_cast<std::int32_t>(RefKind::kInvokeVirtual),
                                    Handle(declared.holder->mirror()), name, type, appendix_box);
  return link_to(member_name, appendix_box);
}

Object* make_invoke_constant(Class& from, PoolIndex index) {
  const HandleScope scope;
  const ConstantPool& pool = from.file->pool;
  switch (pool.tag(index)) {
    case Tag::kMethodType: return make_method_type(from, pool.text_of(index)).get();
    case Tag::kMethodHandle: return make_method_handle(from, index).get();
    default: return bootstrap(link_dynamic_constant, from, index).get();
  }
}

}  // namespace godwit::vm

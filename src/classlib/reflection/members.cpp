#include "classlib/reflection/members.h"

#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/descriptor.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Access;
using vm::Class;
using vm::Handle;
using vm::KnownClass;
using vm::KnownField;
using vm::KnownMethod;
using vm::Object;

// The access flags that JVMS defines for each kind of member. A class file may set others, to no effect.
constexpr int kFieldModifiers = 0x50DF;
constexpr int kMethodModifiers = 0x1DFF;

/// One of the three classes whose instances stand for members.
struct MemberClass {
  constexpr MemberClass(std::string_view name, std::string_view constructor_descriptor)
      : type(name), constructor(name, "<init>", constructor_descriptor), holder(name, "clazz"), slot(name, "slot") {}

  KnownClass type;
  KnownMethod constructor;
  KnownField<Object*> holder;
  KnownField<std::int32_t> slot;
};

constinit MemberClass fields{"java/lang/reflect/Field",
                             "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"};
constinit MemberClass methods{
    "java/lang/reflect/Method",
    "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;[Ljava/lang/Class;"
    "IILjava/lang/String;[B[B[B)V"};
constinit MemberClass constructors{"java/lang/reflect/Constructor",
                                   "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"};

constinit KnownClass parameter_class{"java/lang/reflect/Parameter"};
constinit KnownMethod parameter_constructor{"java/lang/reflect/Parameter", "<init>",
                                            "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

constexpr std::string_view kRecordComponent = "java/lang/reflect/RecordComponent";
constinit KnownClass component_class{kRecordComponent};
constinit KnownField<Object*> component_holder{kRecordComponent, "clazz"};
constinit KnownField<Object*> component_name{kRecordComponent, "name"};
constinit KnownField<Object*> component_type{kRecordComponent, "type"};
constinit KnownField<Object*> component_accessor{kRecordComponent, "accessor"};
constinit KnownField<Object*> component_signature{kRecordComponent, "signature"};
constinit KnownField<Object*> component_annotations{kRecordComponent, "annotations"};
constinit KnownField<Object*> component_type_annotations{kRecordComponent, "typeAnnotations"};

Object* make_record_component(Class& record, const vm::MemberInfo& info) {
  const Handle component(vm::allocate_instance(component_class.initialized()));
  const auto set = [&](KnownField<Object*>& field, Object* value) { field.set(component.get(), value); };
  vm::Method* accessor = record.declared_method(info.name, format("(){}", info.descriptor));
  set(component_holder, record.mirror());
  set(component_name, vm::intern(info.name));
  set(component_type, record.loader->load_descriptor(info.descriptor).mirror());
  set(component_accessor, accessor == nullptr ? nullptr : make_executable(*accessor));
  set(component_signature, intern_constant(record, info.reflection->signature));
  set(component_annotations, make_attribute_bytes(info.reflection->annotations));
  set(component_type_annotations, make_attribute_bytes(info.reflection->type_annotations));
  return component.get();
}

Object* declared_executables(Class& type, bool wants_constructors, bool public_only) {
  vm::link(type);
  std::vector<vm::Method*> chosen;
  for (vm::Method& method : type.methods) {
    const bool is_wanted = wants_constructors ? method.is_constructor() : !method.name().starts_with('<');
    if (is_wanted && (!public_only || method.is(Access::kPublic))) chosen.push_back(&method);
  }
  return map_to_array(wants_constructors ? constructors.type : methods.type, chosen,
                      [](vm::Method* method) { return make_executable(*method); });
}

}  // namespace

vm::Method& method_of(Object* executable) {
  MemberClass& kind = Class::of(executable).name.ends_with("/Method") ? methods : constructors;
  return Class::from_mirror(kind.holder.get(executable)).methods[kind.slot.get(executable)];
}

vm::Field& field_of(Object* field) {
  return Class::from_mirror(fields.holder.get(field)).fields[fields.slot.get(field)];
}

std::vector<Class*> parameter_types_of(const vm::Method& method) {
  std::vector<Class*> types;
  vm::for_each_parameter(method.descriptor(), [&](std::string_view parameter) {
    types.push_back(&method.holder->loader->load_descriptor(parameter));
  });
  return types;
}

Object* make_executable(vm::Method& method) {
  const vm::HandleScope scope;
  Class& type = *method.holder;
  const vm::ReflectionInfo& info = *method.info->reflection;
  const Handle holder(type.mirror());
  const Handle parameters(make_class_array(parameter_types_of(method)));
  const Handle exceptions(map_to_array(vm::known::class_class, info.exceptions,
                                       [&](vm::PoolIndex index) { return vm::resolve_class(type, index).mirror(); }));
  const int modifiers = method.info->access.bits & kMethodModifiers;
  const auto slot = static_cast<int>(&method - type.methods.data());
  const Handle signature(intern_constant(type, info.signature));
  const Handle annotations(make_attribute_bytes(info.annotations));
  const Handle parameter_annotations(make_attribute_bytes(info.parameter_annotations));
  if (method.is_constructor()) {
    return constructors.constructor
        .construct(holder, parameters, exceptions, modifiers, slot, signature, annotations, parameter_annotations)
        .get();
  }
  const Handle name(vm::intern(method.name()));
  const std::string_view result_descriptor = vm::for_each_parameter(method.descriptor(), [](std::string_view) {});
  const Handle result(type.loader->load_descriptor(result_descriptor).mirror());
  const Handle annotation_default(make_attribute_bytes(info.annotation_default));
  return methods.constructor
      .construct(holder, name, parameters, result, exceptions, modifiers, slot, signature, annotations,
                 parameter_annotations, annotation_default)
      .get();
}

Object* make_field(vm::Field& field) {
  const vm::HandleScope scope;
  Class& type = *field.holder;
  const Handle name(vm::intern(field.name()));
  const Handle field_type(type.loader->load_descriptor(field.info->descriptor).mirror());
  const int modifiers = field.info->access.bits & kFieldModifiers;
  const auto slot = static_cast<int>(&field - type.fields.data());
  const Handle signature(intern_constant(type, field.info->reflection->signature));
  const Handle annotations(make_attribute_bytes(field.info->reflection->annotations));
  return fields.constructor
      .construct(Handle(type.mirror()), name, field_type, modifiers, field.is_trusted_final(), slot, signature,
                 annotations)
      .get();
}

GW_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv*, jclass reference, jboolean public_only) {
  return enter_vm([&] {
    Class& type = class_of(reference);
    vm::link(type);
    // Fields that the VM has added come after those of the file.
    const std::size_t count = type.file == nullptr ? 0 : type.file->fields.size();
    std::vector<vm::Field*> chosen;
    for (vm::Field& field : type.fields.first(count)) {
      if (public_only == JNI_FALSE || field.is(Access::kPublic)) chosen.push_back(&field);
    }
    return map_to_array(fields.type, chosen, [](vm::Field* field) { return make_field(*field); });
  });
}

GW_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv*, jclass type, jboolean public_only) {
  return enter_vm([&] { return declared_executables(class_of(type), false, public_only != JNI_FALSE); });
}

GW_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv*, jclass type, jboolean public_only) {
  return enter_vm([&] { return declared_executables(class_of(type), true, public_only != JNI_FALSE); });
}

GW_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv*, jclass reference) {
  return enter_vm([&]() -> Object* {
    Class& type = class_of(reference);
    if (type.file == nullptr || !type.file->has_record_attribute) return nullptr;
    return map_to_array(component_class, type.file->record_components,
                        [&](const vm::MemberInfo& info) { return make_record_component(type, info); });
  });
}

/// The attribute is a count of one byte, then a name and flags of two bytes each for every parameter.
GW_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv*, jobject executable) {
  return enter_vm([&]() -> Object* {
    const vm::Method& method = method_of(object_of(executable));
    const vm::Bytes attribute = method.info->reflection->method_parameters;
    if (attribute.empty()) return nullptr;
    const auto two_bytes_at = [&](std::size_t offset) { return attribute[offset] << 8U | attribute[offset + 1]; };
    return make_array(parameter_class.get(), (attribute.size() - 1) / 4, [&](std::size_t index) {
      const int name_index = two_bytes_at(1 + 4 * index);
      const int flags = two_bytes_at(3 + 4 * index);
      if (name_index != 0) checked_index(*method.holder, name_index, {vm::Tag::kUtf8});
      const Handle name(intern_constant(*method.holder, name_index));
      return parameter_constructor.construct(name, flags, handle_of(executable), static_cast<int>(index)).get();
    });
  });
}

GW_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv*, jobject executable) {
  return enter_vm(
      [&] { return make_attribute_bytes(method_of(object_of(executable)).info->reflection->type_annotations); });
}

GW_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv*, jobject field) {
  return enter_vm([&] { return make_attribute_bytes(field_of(object_of(field)).info->reflection->type_annotations); });
}

}  // namespace godwit::classlib

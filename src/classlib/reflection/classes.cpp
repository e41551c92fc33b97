#include "classlib/reflection/classes.h"

#include <algorithm>
#include <vector>

#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/resolution.h"
#include "vm/classfile/parser.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::ClassFile;
using vm::InnerClass;
using vm::Object;

constexpr vm::ErrorName kVirtualMachineError{"java/lang/VirtualMachineError"};

constinit vm::KnownField<Object*> mirror_name{"java/lang/Class", "name"};

/// `enter_vm` for a question that has the answer null if the class is an array or a primitive type.
template <typename Body>
LocalReference ask_class_file(jclass reference, Body body) {
  return enter_vm([&]() -> Object* {
    Class& type = class_of(reference);
    return type.file == nullptr ? nullptr : body(type, *type.file);
  });
}

std::span<const InnerClass> inner_classes_of(const Class& type) {
  return type.file == nullptr ? std::span<const InnerClass>() : type.file->inner_classes;
}

/// Whether a constant of `from` stands for `type`. Loads nothing that has another name.
bool refers_to(Class& from, vm::PoolIndex index, const Class& type) {
  return index != 0 && from.file->pool.text_of(index) == type.name && &vm::resolve_class(from, index) == &type;
}

/// The entry that a nested class has for itself, or null.
const InnerClass* own_entry_of(const Class& type) {
  for (const InnerClass& entry : inner_classes_of(type)) {
    if (type.file->pool.text_of(entry.inner) == type.file->pool.text_of(type.file->this_class)) return &entry;
  }
  return nullptr;
}

/// A class cannot make itself the member of another that does not list it.
void check_is_member(Class& outer, const Class& inner) {
  for (const InnerClass& entry : inner_classes_of(outer)) {
    if (refers_to(outer, entry.outer, outer) && refers_to(outer, entry.inner, inner)) return;
  }
  vm::throw_new(vm::errors::kIncompatibleClassChange,
                format("{} and {} disagree on InnerClasses attribute", outer.java_name(), inner.java_name()));
}

/// Leaves out those that cannot be resolved.
std::vector<Class*> resolve_available(Class& from, std::span<const vm::PoolIndex> indexes) {
  std::vector<Class*> classes;
  for (const vm::PoolIndex index : indexes) {
    const vm::HandleScope scope;
    try {
      classes.push_back(&vm::resolve_class(from, index));
    } catch (const vm::JavaException&) {
      const vm::Handle thrown = vm::take_thrown();
      if (vm::is_error(thrown.get(), kVirtualMachineError)) vm::throw_object(thrown.get());
    }
  }
  return classes;
}

}  // namespace

std::int32_t access_flags_of(const Class& type) {
  return (type.file == nullptr ? type.access : type.file->access).bits;
}

Object* name_string_of(const Class& type) {
  Object* name = mirror_name.get(type.mirror());
  if (name == nullptr) {
    name = vm::intern(type.java_name());
    mirror_name.set(type.mirror(), name);
  }
  return name;
}

GW_EXPORT jstring JVM_InitClassName(JNIEnv*, jclass type) {
  return enter_vm([&] { return name_string_of(class_of(type)); });
}

GW_EXPORT jint JVM_GetClassAccessFlags(JNIEnv*, jclass type) {
  return enter_vm([&] { return access_flags_of(class_of(type)); });
}

GW_EXPORT jboolean JVM_IsInterface(JNIEnv*, jclass type) {
  return enter_vm([&] { return static_cast<jboolean>(class_of(type).is_interface()); });
}

GW_EXPORT jboolean JVM_IsHiddenClass(JNIEnv*, jclass type) {
  return enter_vm([&] { return static_cast<jboolean>(class_of(type).is_hidden); });
}

GW_EXPORT jboolean JVM_IsRecord(JNIEnv*, jclass type) {
  return enter_vm([&] { return static_cast<jboolean>(class_of(type).is_record()); });
}

GW_EXPORT jint JVM_GetClassFileVersion(JNIEnv*, jclass type) {
  return enter_vm([&] {
    const ClassFile* file = class_of(type).file;
    return file == nullptr ? vm::kNewestClassVersion : file->minor_version << 16U | file->major_version;
  });
}

GW_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv*, jclass type) {
  return enter_vm([&] { return make_class_array(class_of(type).direct_interfaces); });
}

GW_EXPORT jstring JVM_GetClassSignature(JNIEnv*, jclass reference) {
  return ask_class_file(
      reference, [](Class& type, const ClassFile& file) { return intern_constant(type, file.reflection->signature); });
}

GW_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv*, jclass reference) {
  return ask_class_file(
      reference, [](Class&, const ClassFile& file) { return make_attribute_bytes(file.reflection->annotations); });
}

GW_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv*, jclass reference) {
  return ask_class_file(
      reference, [](Class&, const ClassFile& file) { return make_attribute_bytes(file.reflection->type_annotations); });
}

GW_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv*, jclass reference) {
  return enter_vm([&] {
    Class& type = class_of(reference);
    std::vector<Class*> members;
    for (const InnerClass& entry : inner_classes_of(type)) {
      if (refers_to(type, entry.outer, type)) members.push_back(&vm::resolve_class(type, entry.inner));
    }
    return make_class_array(members);
  });
}

GW_EXPORT jclass JVM_GetDeclaringClass(JNIEnv*, jclass reference) {
  return enter_vm([&]() -> Object* {
    Class& type = class_of(reference);
    const InnerClass* entry = own_entry_of(type);
    if (entry == nullptr || entry->outer == 0) return nullptr;
    Class& outer = vm::resolve_class(type, entry->outer);
    check_is_member(outer, type);
    return outer.mirror();
  });
}

GW_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv*, jclass reference) {
  return enter_vm([&] {
    const Class& type = class_of(reference);
    const InnerClass* entry = own_entry_of(type);
    return entry == nullptr ? nullptr : intern_constant(type, entry->simple_name);
  });
}

/// The class, then the method's name and descriptor, which are null in an initialiser.
GW_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv*, jclass reference) {
  return ask_class_file(reference, [](Class& type, const ClassFile& file) -> Object* {
    if (file.enclosing_class == 0) return nullptr;
    const vm::Constant method = file.enclosing_method == 0 ? vm::Constant{} : file.pool.entries[file.enclosing_method];
    const std::array parts{vm::Handle(vm::resolve_class(type, file.enclosing_class).mirror()),
                           vm::Handle(intern_constant(type, method.first)),
                           vm::Handle(intern_constant(type, method.second))};
    return map_to_array(vm::known::object_class, parts, [](vm::Handle part) { return part.get(); });
  });
}

GW_EXPORT jclass JVM_GetNestHost(JNIEnv*, jclass type) {
  return enter_vm([&] { return vm::nest_host_of(class_of(type)).mirror(); });
}

GW_EXPORT jboolean JVM_AreNestMates(JNIEnv*, jclass first, jclass second) {
  return enter_vm(
      [&] { return static_cast<jboolean>(&vm::nest_host_of(class_of(first)) == &vm::nest_host_of(class_of(second))); });
}

GW_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv*, jclass reference) {
  return ask_class_file(reference, [](Class& type, const ClassFile&) {
    Class& host = vm::nest_host_of(type);
    std::vector<Class*> members{&host};
    for (Class* member : resolve_available(host, host.file->nest_members)) {
      if (&vm::nest_host_of(*member) == &host) members.push_back(member);
    }
    return make_class_array(members);
  });
}

GW_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv*, jclass reference) {
  return ask_class_file(reference, [](Class& type, const ClassFile& file) {
    return file.is_sealed ? make_class_array(resolve_available(type, file.permitted_subclasses)) : nullptr;
  });
}

}  // namespace godwit::classlib

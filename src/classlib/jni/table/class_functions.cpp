// JNI's functions that find classes and their members.
#include "base/text/format.h"
#include "classlib/jni/functions.h"
#include "classlib/jni/libraries.h"
#include "classlib/reflection/classes.h"
#include "classlib/reflection/members.h"
#include "vm/classes/initialization.h"
#include "vm/classes/module.h"
#include "vm/classes/resolution.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/known.h"

namespace godwit::classlib {
namespace {

using vm::Access;
using vm::Class;

constexpr std::string_view kNativeLibraries = "jdk/internal/loader/NativeLibraries";

constinit vm::KnownMethod class_loading_library{kNativeLibraries, "getFromClass", "()Ljava/lang/Class;"};
constinit vm::KnownField<vm::Object*> system_loader{"java/lang/ClassLoader", "scl"};

/// That of the running native method. JNI_OnLoad borrows that of the class which asked for the library, and code that
/// Java did not call has the system loader.
vm::Loader& loader_of_caller() {
  vm::StackWalker walker(vm::Thread::current());
  if (!walker.next()) return vm::Loader::of(system_loader.get(nullptr));
  const Class& caller = *walker.activation().method->holder;
  if (!caller.loader->is_boot() || caller.name != kNativeLibraries) return *caller.loader;
  auto* mirror = class_loading_library.call<vm::Object*>();
  return mirror == nullptr ? vm::Loader::of(system_loader.get(nullptr)) : *Class::from_mirror(mirror).loader;
}

jclass find_class(JNIEnv*, const char* text) {
  return enter_vm([&] {
    if (text == nullptr) vm::throw_new(vm::errors::kNoClassDefFound, "No class name given");
    std::string_view name = text;
    // HotSpot takes a descriptor for a name, and libraries have come to pass one.
    if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
    Class& type = loader_of_caller().load(name);
    vm::initialize(type);
    return type.mirror();
  });
}

jclass define_class(JNIEnv*, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  return enter_vm([&] {
    if (length < 0) vm::throw_new(vm::errors::kClassFormat, "Truncated class file");
    const vm::DefineRequest request{
        .name = name == nullptr ? "" : name,
        .bytes = {reinterpret_cast<const std::uint8_t*>(bytes), static_cast<std::size_t>(length)}};
    return vm::Loader::of(object_of(loader)).define(request).mirror();
  });
}

jclass superclass(JNIEnv*, jclass reference) {
  return enter_vm([&] { return superclass_mirror(class_of(reference)); });
}

jboolean is_assignable(JNIEnv*, jclass from, jclass to) {
  return enter_vm([&] { return static_cast<jboolean>(class_of(from).is_subtype_of(class_of(to))); });
}

jobject module_of_class(JNIEnv*, jclass reference) {
  return enter_vm([&] {
    const vm::Object* mirror = object_of(reference);
    if (mirror == nullptr) vm::throw_new(vm::errors::kNullPointer, "class is null");
    if (&Class::of(mirror) != &vm::known::class_class.get())
      vm::throw_new(vm::errors::kIllegalArgument, "Invalid class");
    return vm::module_of(class_of(reference)).object();
  });
}

/// Whoever holds the id of a member may use it with no further check, so its class is initialised first.
template <typename Member>
auto usable_id_of(Member& member) {
  vm::initialize(*member.holder);
  return id_of(member);
}

template <bool kStatic>
jmethodID find_method_id(JNIEnv*, jclass reference, const char* name, const char* descriptor) {
  return enter_vm([&] {
    Class& type = class_of(reference);
    vm::initialize(type);
    const std::string_view wanted = name == nullptr ? "<init>" : name;
    vm::Method* method =
        wanted.starts_with('<') ? type.declared_method(wanted, descriptor) : vm::find_method(type, wanted, descriptor);
    if (method == nullptr || method->is(Access::kStatic) != kStatic) {
      vm::throw_new(vm::errors::kNoSuchMethod,
                    format("{}L{};.{}{}", kStatic ? "static " : "", type.name, wanted, descriptor));
    }
    return id_of(*method);
  });
}

template <bool kStatic>
jfieldID find_field_id(JNIEnv*, jclass reference, const char* name, const char* descriptor) {
  return enter_vm([&] {
    Class& type = class_of(reference);
    vm::initialize(type);
    vm::Field* field = vm::find_field(type, name, descriptor);
    if (field == nullptr || field->is(Access::kStatic) != kStatic) {
      vm::throw_new(vm::errors::kNoSuchField, kStatic ? name : format("{}.{} {}", type.java_name(), name, descriptor));
    }
    return usable_id_of(*field);
  });
}

jint register_natives(JNIEnv*, jclass reference, const JNINativeMethod* natives, jint count) {
  return enter_vm_for_status([&] {
    Class& type = class_of(reference);
    for (jint i = 0; i < count; ++i) {
      const JNINativeMethod& native = natives[i];
      vm::Method* method = vm::find_method(type, native.name, native.signature);
      if (method == nullptr) {
        vm::throw_new(vm::errors::kNoSuchMethod, format("Method '{}.{}{}' name or signature does not match",
                                                        type.java_name(), native.name, native.signature));
      }
      if (!method->is(Access::kNative)) {
        vm::throw_new(vm::errors::kNoSuchMethod, format("Method '{}' is not declared as native", method->describe()));
      }
      bind_native_method(*method, native.fnPtr);
    }
  });
}

jint unregister_natives(JNIEnv*, jclass type) {
  return enter_vm_for_status([&] {
    for (vm::Method& method : class_of(type).methods) method.jni_function = nullptr;
  });
}

}  // namespace

void add_class_functions(FunctionTable& table) {
  table.FindClass = find_class;
  table.DefineClass = define_class;
  table.GetSuperclass = superclass;
  table.IsAssignableFrom = is_assignable;
  table.GetModule = module_of_class;
  table.RegisterNatives = register_natives;
  table.UnregisterNatives = unregister_natives;

  table.GetMethodID = find_method_id<false>;
  table.GetStaticMethodID = find_method_id<true>;
  table.GetFieldID = find_field_id<false>;
  table.GetStaticFieldID = find_field_id<true>;
  table.FromReflectedMethod = [](JNIEnv*, jobject method) {
    return enter_vm([&] { return usable_id_of(method_of(vm::require_non_null(object_of(method)))); });
  };
  table.FromReflectedField = [](JNIEnv*, jobject field) {
    return enter_vm([&] { return usable_id_of(field_of(vm::require_non_null(object_of(field)))); });
  };
  table.ToReflectedMethod = [](JNIEnv*, jclass, jmethodID id, jboolean) -> jobject {
    return enter_vm([&] { return make_executable(method_of(id)); });
  };
  table.ToReflectedField = [](JNIEnv*, jclass, jfieldID id, jboolean) -> jobject {
    return enter_vm([&] { return make_field(field_of(id)); });
  };
}

}  // namespace godwit::classlib

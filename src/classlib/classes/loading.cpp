// The JVM_* functions with which libjava finds and defines classes. It has already turned dots in names to slashes.
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/loading/boot_path.h"
#include "vm/classes/resolution.h"

namespace godwit::classlib {
namespace {

using vm::Class;
using vm::Loader;
using vm::Object;

// The flags of ClassLoader.defineClass0.
constexpr jint kNestmate = 0x1;
constexpr jint kHidden = 0x2;
constexpr jint kStrongLoaderLink = 0x4;
constexpr jint kTrustAnnotations = 0x8;

Object* mirror_or_null(const Class* type) { return type == nullptr ? nullptr : type->mirror(); }

std::string_view text_or_empty(const char* text) { return text == nullptr ? "" : text; }

vm::Bytes bytes_of(const jbyte* bytes, jsize length) {
  return {reinterpret_cast<const std::uint8_t*>(bytes), static_cast<std::size_t>(length)};
}

}  // namespace

GW_EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv*, const char* name) {
  return enter_vm([&] { return mirror_or_null(Loader::boot().try_load(text_or_empty(name))); });
}

GW_EXPORT jclass JVM_FindClassFromCaller(JNIEnv*, const char* name, jboolean initializes, jobject loader) {
  return enter_vm([&] {
    Class* type = Loader::of(object_of(loader)).try_load(text_or_empty(name));
    if (type == nullptr) vm::throw_new(vm::errors::kClassNotFound, text_or_empty(name));
    if (initializes != JNI_FALSE) vm::initialize(*type);
    return type->mirror();
  });
}

GW_EXPORT jclass JVM_FindLoadedClass(JNIEnv*, jobject loader, jstring java_name) {
  return enter_vm([&] {
    const std::string name = internal_name_of(object_of(java_name));
    return mirror_or_null(Loader::of(object_of(loader)).find_loaded(name));
  });
}

GW_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv*, const char* name) {
  return enter_vm([&] {
    for (int index = 0; index < static_cast<int>(vm::Type::kRef); ++index) {
      const Class& type = vm::primitive_class(static_cast<vm::Type>(index));
      if (type.name == name) return type.mirror();
    }
    vm::throw_new(vm::errors::kClassNotFound, name);
  });
}

GW_EXPORT jclass JVM_DefineClassWithSource(JNIEnv*, const char* name, jobject loader, const jbyte* bytes, jsize length,
                                           jobject protection_domain, const char* source) {
  return enter_vm([&] {
    const vm::DefineRequest request{.name = text_or_empty(name),
                                    .bytes = bytes_of(bytes, length),
                                    .protection_domain = handle_of(protection_domain),
                                    .source = text_or_empty(source)};
    return Loader::of(object_of(loader)).define(request).mirror();
  });
}

GW_EXPORT jclass JVM_LookupDefineClass(JNIEnv*, jclass lookup_class, const char* name, const jbyte* bytes, jsize length,
                                       jobject protection_domain, jboolean initializes, jint flags,
                                       jobject class_data) {
  return enter_vm([&] {
    Class& lookup = class_of(lookup_class);
    Class* nest_host = (flags & kNestmate) != 0 ? &vm::nest_host_of(lookup) : nullptr;
    const std::string source = nest_host != nullptr ? nest_host->java_name() : "__JVM_LookupDefineClass__";
    Class& type = lookup.loader->define({.name = text_or_empty(name),
                                         .bytes = bytes_of(bytes, length),
                                         .protection_domain = handle_of(protection_domain),
                                         .source = source,
                                         .hidden = (flags & kHidden) != 0,
                                         .is_weak = (flags & (kHidden | kStrongLoaderLink)) == kHidden,
                                         .trust_hints = (flags & kTrustAnnotations) != 0,
                                         .nest_host = nest_host,
                                         .class_data = handle_of(class_data)});
    type.hold();
    if ((!type.is_hidden || nest_host != nullptr) && type.package != lookup.package) {
      vm::throw_new(vm::errors::kIllegalArgument, "Lookup class and defined class are in different packages");
    }
    vm::link(type);
    if (initializes != JNI_FALSE) vm::initialize(type);
    return type.mirror();
  });
}

/// For libjimage, when the image is compressed.
GW_EXPORT void* JVM_LoadZipLibrary() { return vm::zip_library(); }

}  // namespace godwit::classlib

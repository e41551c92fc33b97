#include "classlib/jni/libraries.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "base/event.h"
#include "base/fatal.h"
#include "base/mutex.h"
#include "base/options.h"
#include "base/text/format.h"
#include "classlib/jni/entry.h"
#include "vm/classes/loader.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownMethod find_native{
    "java/lang/ClassLoader", "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"};

/// A name as it stands in a C symbol (JNI specification, "Resolving Native Method Names").
std::string mangled(std::string_view name) {
  std::string result;
  for (const char16_t unit : vm::decode_modified_utf8(name)) {
    const bool is_plain = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
    switch (unit) {
      case '/': result += '_'; break;
      case '_': result += "_1"; break;
      case ';': result += "_2"; break;
      case '[': result += "_3"; break;
      default: result += is_plain ? std::string(1, static_cast<char>(unit)) : format("_0{:04x}", unsigned{unit});
    }
  }
  return result;
}

void* open_libjava() {
  void* library = dlopen((options().java_home + "/lib/libjava.so").c_str(), RTLD_LAZY);
  if (library == nullptr) fatal(format("cannot load the JDK's libjava: {}", dlerror()));
  return library;
}

/// The class library keeps the list of each loader's libraries, but cannot run without the natives in this one.
void* find_in_libjava(const std::string& symbol) {
  // The dynamic linker's lock may be held by a library's constructor, for any length of time.
  const vm::NativeScope native;
  return dlsym(libjava(), symbol.c_str());
}

void* find_through_loader(const vm::Method& method, const std::string& symbol) {
  using vm::Handle;
  return find_native.call<void*>(Handle(method.holder->loader->object()), Handle(method.holder->mirror()),
                                 Handle(vm::make_string(symbol)), Handle(vm::make_string(method.name())));
}

constinit Mutex agents_lock{LockRank::kLeaf};
std::vector<void*> agent_libraries GW_GUARDED_BY(agents_lock);

void* find_in_agents(const std::string& symbol) {
  std::vector<void*> libraries;
  {
    const Locked locked(agents_lock);
    libraries = agent_libraries;
  }
  const vm::NativeScope native;
  for (void* library : libraries) {
    if (void* function = dlsym(library, symbol.c_str())) return function;
  }
  return nullptr;
}

void* find_function(const vm::Method& method) {
  const std::string short_name = format("Java_{}_{}", mangled(method.holder->name), mangled(method.name()));
  const std::string_view parameters = method.descriptor().substr(1, method.descriptor().rfind(')') - 1);
  const std::array symbols{short_name, format("{}__{}", short_name, mangled(parameters))};
  if (method.holder->loader->is_boot()) {
    for (const std::string& symbol : symbols) {
      if (void* function = find_in_libjava(symbol)) return function;
    }
  }
  for (const std::string& symbol : symbols) {
    if (void* function = find_through_loader(method, symbol)) return function;
    if (void* function = find_in_agents(symbol)) return function;
  }
  vm::throw_new(vm::errors::kUnsatisfiedLink, format("'{}'", method.describe()));
}

}  // namespace

void* libjava() {
  static void* const library = open_libjava();
  return library;
}

void* bind_native_method(vm::Method& method) {
  const vm::HandleScope scope;
  return bind_native_method(method, find_function(method));
}

void* bind_native_method(vm::Method& method, void* function) {
  if (function != nullptr) publish([&] { return NativeMethodBinding{&method, function}; });
  method.jni_function = function;
  return function;
}

void add_agent_library(void* library) {
  const Locked locked(agents_lock);
  agent_libraries.push_back(library);
}

bool is_supported_jni_version(jint version) {
  constexpr std::array kVersions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                 JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  JNI_VERSION_19,
                                 JNI_VERSION_20,  JNI_VERSION_21,  JNI_VERSION_24};
  return std::ranges::contains(kVersions, version);
}

GW_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
  return static_cast<jboolean>(is_supported_jni_version(version));
}

GW_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throws) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && throws != JNI_FALSE) {
    const std::string message = format("{}: {}", path, dlerror());
    enter_vm([&] { vm::throw_new(vm::errors::kUnsatisfiedLink, vm::from_standard_utf8(message)); });
  }
  return library;
}

GW_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }

GW_EXPORT void* JVM_FindLibraryEntry(void* library, const char* symbol) { return dlsym(library, symbol); }

}  // namespace godwit::classlib

#include "classlib/reflection/callers.h"

#include "classlib/jni/entry.h"
#include "vm/classes/loader.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/known.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownClass method_accessor_class{"jdk/internal/reflect/MethodAccessorImpl"};

/// Whether the method only passes on a call that was made by reflection or through a method handle.
bool relays_calls(const vm::Method& method) {
  const vm::Class& holder = *method.holder;
  if (method.has(vm::Hint::kLambdaFormCompiled)) return true;
  if (!holder.loader->is_boot()) return false;
  if (holder.name == "java/lang/reflect/Method") return method.name() == "invoke";
  return holder.name.starts_with("jdk/internal/reflect/") && holder.is_subtype_of(method_accessor_class.get());
}

}  // namespace

vm::Object* caller_class() {
  // The first frame is getCallerClass itself, and the second is the method that asks.
  vm::StackWalker walker(vm::Thread::current());
  if (!walker.next() || !walker.next()) return nullptr;
  if (!walker.activation().method->has(vm::Hint::kCallerSensitive)) {
    vm::throw_new(vm::errors::kInternal, "CallerSensitive annotation expected at frame 1");
  }
  while (walker.next()) {
    const vm::Method& method = *walker.activation().method;
    if (!relays_calls(method)) return method.holder->mirror();
  }
  return nullptr;
}

GW_EXPORT jclass JVM_GetCallerClass(JNIEnv*) { return enter_vm(caller_class); }

/// The innermost loader on the stack that is neither the boot nor the platform loader.
GW_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv*) {
  return enter_vm([]() -> vm::Object* {
    for (vm::StackWalker walker(vm::Thread::current()); walker.next();) {
      vm::Object* loader = walker.activation().method->holder->loader->object();
      if (loader != nullptr && vm::Class::of(loader).name != "jdk/internal/loader/ClassLoaders$PlatformClassLoader") {
        return loader;
      }
    }
    return nullptr;
  });
}

}  // namespace godwit::classlib

#include "classlib/jni/invocation.h"

#include "classlib/jni/entry.h"
#include "classlib/jni/libraries.h"
#include "vm/frames/stack_walker.h"
#include "vm/threads/lifecycle.h"

namespace godwit::classlib {
namespace {

jint (*destroy_hook)() = nullptr;
jint (*tool_interface)(void** env, jint version) = nullptr;
/// The thread that has ended the VM.
std::atomic<const vm::Thread*> destroyer = nullptr;

bool is_destroyed() { return destroyer != nullptr; }
bool is_attached() { return !is_destroyed() && vm::Thread::current_or_null() != nullptr; }

/// Returns false if making the java.lang.Thread throws.
bool adopt(const JavaVMAttachArgs& arguments, bool is_daemon) {
  const vm::HandleScope scope;
  try {
    vm::adopt_current_thread(arguments.name == nullptr ? "" : arguments.name, handle_of(arguments.group), is_daemon);
    return true;
  } catch (const vm::JavaException&) {
    vm::take_thrown();
    return false;
  }
}

template <bool kDaemon>
jint attach(JavaVM*, void** env, void* options) {
  if (is_destroyed()) return JNI_ERR;
  if (!is_attached()) {
    // JNI 1.1 had another structure in this place.
    const auto* given = static_cast<const JavaVMAttachArgs*>(options);
    const bool is_usable =
        given != nullptr && given->version != JNI_VERSION_1_1 && is_supported_jni_version(given->version);
    vm::Thread& thread = vm::attach_current_thread();
    if (!adopt(is_usable ? *given : JavaVMAttachArgs{}, kDaemon)) {
      vm::detach_current_thread();
      return JNI_ERR;
    }
    thread.become_safe(vm::ThreadState::kNative);
  }
  *env = current_env();
  return JNI_OK;
}

jint detach(JavaVM*) {
  if (!is_attached()) return JNI_OK;
  vm::Thread& thread = vm::Thread::current();
  if (enter_vm([&] { return vm::StackWalker(thread).next(); })) return JNI_ERR;
  thread.become_running();
  vm::detach_current_thread();
  return JNI_OK;
}

jint get_env(JavaVM*, void** env, jint version) {
  constexpr jint kInterfaceBits = 0x70000000;
  *env = nullptr;
  if ((version & kInterfaceBits) != 0 && tool_interface != nullptr) return tool_interface(env, version);
  // A daemon thread keeps its environment after the VM's end. The JDK's debugger agent would fail the process without
  // it.
  const vm::Thread* self = vm::Thread::current_or_null();
  if (self == nullptr || self == destroyer) return JNI_EDETACHED;
  if (!is_supported_jni_version(version)) return JNI_EVERSION;
  *env = current_env();
  return JNI_OK;
}

jint destroy(JavaVM*) {
  const jint status = destroy_hook();
  if (status == JNI_OK) destroyer = &vm::Thread::current();
  return status;
}

constexpr JNIInvokeInterface_ kInvocationTable{
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach<false>,
    .DetachCurrentThread = detach,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach<true>,
};

constinit JavaVM the_vm{&kInvocationTable};

}  // namespace

JavaVM* java_vm() { return &the_vm; }

void set_destroy_hook(jint (*hook)()) { destroy_hook = hook; }

void set_tool_interface(jint (*make_env)(void** env, jint version)) { tool_interface = make_env; }

}  // namespace godwit::classlib

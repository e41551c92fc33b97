// JNI's pending exception, which is `Thread::jni_exception`.
#include <cstdlib>

#include "base/text/format.h"
#include "classlib/jni/functions.h"
#include "vm/objects/known.h"
#include "vm/objects/strings.h"

namespace godwit::classlib {
namespace {

constinit vm::KnownMethod print_stack_trace{"java/lang/Throwable", "printStackTrace", "()V"};
constinit vm::KnownMethod print_text{"java/io/PrintStream", "print", "(Ljava/lang/String;)V"};
constinit vm::KnownField<vm::Object*> system_err{"java/lang/System", "err"};

vm::Object*& pending() { return vm::Thread::current().jni_exception; }

jint throw_existing(JNIEnv*, jthrowable throwable) {
  return enter_vm_for_status([&] { pending() = vm::require_non_null(object_of(throwable)); });
}

/// If making the exception fails, what that throws is pending in its place.
jint throw_with_message(JNIEnv* env, jclass type, const char* message) {
  env->ExceptionClear();
  jmethodID constructor = env->GetMethodID(type, "<init>", message == nullptr ? "()V" : "(Ljava/lang/String;)V");
  if (constructor == nullptr) return JNI_ERR;
  env->PushLocalFrame(2);
  jstring text = env->NewStringUTF(message);
  jobject throwable = pending() != nullptr ? nullptr : env->NewObject(type, constructor, text);
  const jint status = throwable == nullptr ? JNI_ERR : env->Throw(static_cast<jthrowable>(throwable));
  env->PopLocalFrame(nullptr);
  return status;
}

void describe(JNIEnv*) {
  enter_vm([] {
    const vm::Handle throwable(std::exchange(pending(), nullptr));
    if (!throwable) return;
    try {
      if (const auto identity = vm::Thread::current().identity()) {
        const vm::Handle heading(vm::make_string(format("Exception in thread \"{}\" ", identity->name)));
        print_text.call(vm::Handle(system_err.get(nullptr)), heading);
      }
      print_stack_trace.call(throwable);
    } catch (const vm::JavaException&) {
      print_error_line(
          format("{} was thrown while printing an exception", vm::Class::of(vm::take_thrown().get()).java_name()));
    }
  });
}

}  // namespace

void add_exception_functions(FunctionTable& table) {
  table.Throw = throw_existing;
  table.ThrowNew = throw_with_message;
  // The collector may move the exception meanwhile but never makes it null, so this needs no change of state.
  table.ExceptionCheck = [](JNIEnv*) { return static_cast<jboolean>(pending() != nullptr); };
  table.ExceptionOccurred = [](JNIEnv*) -> jthrowable { return enter_vm([] { return pending(); }); };
  table.ExceptionClear = [](JNIEnv*) { enter_vm([] { pending() = nullptr; }); };
  table.ExceptionDescribe = describe;
  table.FatalError = [](JNIEnv*, const char* message) {
    print_error_line(format("FATAL ERROR in native method: {}", message));
    std::abort();
  };
}

}  // namespace godwit::classlib

// NullPointerException's native method, which makes the message when it is first asked for.
#include "base/options.h"
#include "classlib/jni/entry.h"
#include "vm/objects/backtrace.h"
#include "vm/objects/strings.h"
#include "vm/objects/throwable.h"
#include "vm/verifier/null_pointers/null_message.h"

namespace godwit::classlib {

GW_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv* /*env*/, jthrowable exception) {
  return enter_vm([&]() -> vm::Object* {
    vm::Object* backtrace = vm::known::throwable_backtrace.get(object_of(exception));
    if (!options().helpful_null_messages || backtrace == nullptr) return nullptr;
    const vm::TraceEntry origin = vm::origin_of(backtrace);
    const std::string message = origin.method != nullptr ? vm::null_message(*origin.method, origin.bci) : "";
    return message.empty() ? nullptr : vm::make_string(message);
  });
}

}  // namespace godwit::classlib

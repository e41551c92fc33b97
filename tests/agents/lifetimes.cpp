// What an agent keeps for longer than the VM does: the ids of members, the places of code, and global references.
#include <bit>
#include <map>
#include <mutex>
#include <vector>

#include "support.h"

namespace agent {
namespace {

std::mutex lock;
std::map<const void*, jmethodID> loaded_code;
std::vector<jmethodID> unloaded_code;
int mistakes = 0;

}  // namespace

/// Keeps track of compiled code as a profiler does, in an environment of its own.
AGENT_METHOD(void, followCode)(JNIEnv* jni, jclass) {
  jvmtiEnv* env = new_env(jni);
  jvmtiCapabilities can{};
  can.can_generate_compiled_method_load_events = 1;
  env->AddCapabilities(&can);
  jvmtiEventCallbacks on{};
  on.CompiledMethodLoad = [](jvmtiEnv*, jmethodID method, jint, const void* code, jint, const jvmtiAddrLocationMap*,
                             const void*) {
    if (!is_traced(method)) return;
    const std::scoped_lock locked(lock);
    loaded_code[code] = method;
  };
  on.CompiledMethodUnload = [](jvmtiEnv* own, jmethodID method, const void* code) {
    jint modifiers = 0;
    const jvmtiError error = own->GetMethodModifiers(method, &modifiers);
    const std::scoped_lock locked(lock);
    const auto known = loaded_code.extract(code);
    if (known.empty()) return;
    if (known.mapped() != method || (error != JVMTI_ERROR_NONE && error != JVMTI_ERROR_INVALID_METHODID)) ++mistakes;
    unloaded_code.push_back(method);
  };
  env->SetEventCallbacks(&on, sizeof(on));
  env->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, nullptr);
  env->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, nullptr);
}

AGENT_METHOD(jstring, stateOfCode)(JNIEnv* jni, jclass, jlong id) {
  const std::scoped_lock locked(lock);
  if (mistakes != 0) return to_java(jni, "wrong");
  for (const auto& [code, method] : loaded_code) {
    if (method == std::bit_cast<jmethodID>(id)) return to_java(jni, "loaded");
  }
  for (jmethodID method : unloaded_code) {
    if (method == std::bit_cast<jmethodID>(id)) return to_java(jni, "unloaded");
  }
  return to_java(jni, "none");
}

/// 0 unless JNI and JVMTI agree on it, and a call through it works.
AGENT_METHOD(jlong, idOfTwice)(JNIEnv* jni, jclass, jclass type) {
  jmethodID method = jni->GetStaticMethodID(type, "twice", "(I)I");
  jint count = 0;
  jmethodID* methods = nullptr;
  jvmti->GetClassMethods(type, &count, &methods);
  const bool is_same = methods[count - 1] == method &&
                       jni->FromReflectedMethod(jni->ToReflectedMethod(type, method, JNI_TRUE)) == method;
  return is_same && jni->CallStaticIntMethod(type, method, 21) == 42 ? reinterpret_cast<jlong>(method) : 0;
}

AGENT_METHOD(jstring, lookUp)(JNIEnv* jni, jclass, jlong id) {
  auto* method = std::bit_cast<jmethodID>(id);
  jclass holder = nullptr;
  jint count = 0;
  jvmtiLineNumberEntry* lines = nullptr;
  return to_java(jni, name_of(method) + " " + name_of(jvmti->GetMethodDeclaringClass(method, &holder)) + " " +
                          name_of(jvmti->GetLineNumberTable(method, &count, &lines)));
}

AGENT_METHOD(void, keepGlobally)(JNIEnv* jni, jclass, jobject object) { jni->NewGlobalRef(object); }

AGENT_METHOD(jint, countGlobalRoots)(JNIEnv*, jclass, jclass type) {
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo*, jlong, jlong,
                                         jlong, jlong*, jlong*, jint, void* count) -> jint {
    *static_cast<jint*>(count) += kind == JVMTI_HEAP_REFERENCE_JNI_GLOBAL ? 1 : 0;
    return 0;
  };
  jint count = 0;
  jvmti->FollowReferences(0, type, nullptr, &callbacks, &count);
  return count;
}

}  // namespace agent

// What the parts of the test agent share. Agent.java declares its native methods.
#pragma once

#include <jvmti.h>

#include <string>

#define AGENT_METHOD(result, name) extern "C" JNIEXPORT result JNICALL Java_Agent_##name

namespace agent {

inline jvmtiEnv* jvmti = nullptr;

inline jvmtiEnv* new_env(JNIEnv* jni) {
  JavaVM* vm = nullptr;
  jni->GetJavaVM(&vm);
  jvmtiEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JVMTI_VERSION_1_2);
  return env;
}

/// Takes over a string that JVMTI has allocated.
inline std::string take(char* text) {
  std::string copy = text == nullptr ? "null" : text;
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

inline std::string name_of(jvmtiError error) {
  char* name = nullptr;
  jvmti->GetErrorName(error, &name);
  return take(name).substr(sizeof("JVMTI_ERROR"));
}

inline std::string signature_of(jclass type) {
  char* signature = nullptr;
  jvmti->GetClassSignature(type, &signature, nullptr);
  return take(signature);
}

inline std::string name_of(jmethodID method) {
  char* name = nullptr;
  jvmti->GetMethodName(method, &name, nullptr, nullptr);
  return take(name);
}

inline std::string name_of_thread(jthread thread) {
  jvmtiThreadInfo info{};
  return thread != nullptr && jvmti->GetThreadInfo(thread, &info) == JVMTI_ERROR_NONE ? take(info.name) : "null";
}

/// Traces tell only of classes whose names start with "Traced": the JDK's differ from one VM to the next.
inline bool is_traced(jclass type) { return signature_of(type).starts_with("LTraced"); }

inline bool is_traced(jmethodID method) {
  jclass holder = nullptr;
  return jvmti->GetMethodDeclaringClass(method, &holder) == JVMTI_ERROR_NONE && is_traced(holder);
}

inline std::string text_of(JNIEnv* jni, jstring string) {
  const char* characters = jni->GetStringUTFChars(string, nullptr);
  std::string text = characters;
  jni->ReleaseStringUTFChars(string, characters);
  return text;
}

inline std::string describe(JNIEnv* jni, jobject object) {
  if (object == nullptr) return "null";
  const std::string type = signature_of(jni->GetObjectClass(object));
  return type == "Ljava/lang/String;" ? text_of(jni, static_cast<jstring>(object)) : type;
}

inline jstring to_java(JNIEnv* jni, const std::string& text) { return jni->NewStringUTF(text.c_str()); }
inline jstring to_java(JNIEnv* jni, jvmtiError error) { return to_java(jni, name_of(error)); }

}  // namespace agent

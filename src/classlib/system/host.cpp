// What the JDK's C libraries ask about the command line and the host, and the small services that they borrow.
#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "base/fatal.h"
#include "base/options.h"
#include "base/process.h"
#include "classlib/jni/entry.h"
#include "classlib/jni/libraries.h"

namespace godwit::classlib {
namespace {

/// The command line is in the locale's encoding, which libjava knows how to read.
jobjectArray make_platform_strings(JNIEnv* env, const std::vector<std::string>& texts) {
  static const auto decode =
      reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(dlsym(libjava(), "JNU_NewStringPlatform"));
  GW_CHECK(decode != nullptr);
  jobjectArray array =
      env->NewObjectArray(static_cast<jsize>(texts.size()), env->FindClass("java/lang/String"), nullptr);
  for (jsize index = 0; array != nullptr && index < std::ssize(texts); ++index) {
    jstring text = decode(env, texts[index].c_str());
    if (text == nullptr) return nullptr;
    env->SetObjectArrayElement(array, index, text);
    env->DeleteLocalRef(text);
  }
  return array;
}

}  // namespace

GW_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  std::vector<std::string> keys_and_values;
  for (const auto& [key, value] : options().properties) keys_and_values.insert(keys_and_values.end(), {key, value});
  return make_platform_strings(env, keys_and_values);
}

GW_EXPORT jobjectArray JVM_GetVmArguments(JNIEnv* env) { return make_platform_strings(env, options().arguments); }

GW_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF("/tmp"); }

GW_EXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }

/// The library then reads the limits of the control group for itself.
GW_EXPORT jboolean JVM_IsUseContainerSupport() { return JNI_TRUE; }

GW_EXPORT jboolean JVM_IsContainerized() { return static_cast<jboolean>(options().is_limited_by_container); }

GW_EXPORT char* JVM_NativePath(char* path) { return path; }

// Locks for C code, which is safe while it waits for one.

GW_EXPORT void* JVM_RawMonitorCreate() { return new std::mutex; }
GW_EXPORT void JVM_RawMonitorDestroy(std::mutex* lock) { delete lock; }
GW_EXPORT void JVM_RawMonitorExit(std::mutex* lock) { lock->unlock(); }

GW_EXPORT jint JVM_RawMonitorEnter(std::mutex* lock) {
  lock->lock();
  return 0;
}

/// Unlike vsnprintf, this fails if the text does not fit.
GW_EXPORT int jio_vsnprintf(char* buffer, std::size_t size, const char* pattern, va_list arguments) {
  const int length = std::vsnprintf(buffer, size, pattern, arguments);
  return static_cast<std::size_t>(length) < size ? length : -1;
}

GW_EXPORT int jio_snprintf(char* buffer, std::size_t size, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = jio_vsnprintf(buffer, size, pattern, arguments);
  va_end(arguments);
  return length;
}

GW_EXPORT int jio_vfprintf(std::FILE* file, const char* pattern, va_list arguments) {
  return process_hooks.print(file, pattern, arguments);
}

GW_EXPORT int jio_fprintf(std::FILE* file, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = jio_vfprintf(file, pattern, arguments);
  va_end(arguments);
  return length;
}

}  // namespace godwit::classlib

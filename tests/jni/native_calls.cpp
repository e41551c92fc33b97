// The native methods of NativeCalls.java.
#include <thread>

#include "support.h"

namespace {

JavaVM* java_vm = nullptr;
bool marker_found = false;

template <jint kValue>
jint constant(JNIEnv*, jclass) {
  return kValue;
}

jint register_native(JNIEnv* env, jclass type, const char* name, const char* descriptor,
                     jint (*function)(JNIEnv*, jclass)) {
  const JNINativeMethod method{const_cast<char*>(name), const_cast<char*>(descriptor),
                               reinterpret_cast<void*>(function)};
  return env->RegisterNatives(type, &method, 1);
}

jboolean holds_lock(JNIEnv* env, jobject object) {
  jclass thread = env->FindClass("java/lang/Thread");
  return env->CallStaticBooleanMethod(thread, env->GetStaticMethodID(thread, "holdsLock", "(Ljava/lang/Object;)Z"),
                                      object);
}

void run_attached(const char* name, bool is_daemon, jobject action) {
  void* found = nullptr;
  show("GetEnv before attaching", java_vm->GetEnv(&found, JNI_VERSION_21));
  JavaVMAttachArgs arguments{JNI_VERSION_21, const_cast<char*>(name), nullptr};
  const jint status = is_daemon ? java_vm->AttachCurrentThreadAsDaemon(&found, &arguments)
                                : java_vm->AttachCurrentThread(&found, &arguments);
  auto* env = static_cast<JNIEnv*>(found);
  const jint second_status = java_vm->AttachCurrentThread(&found, nullptr);
  show("attach", status, second_status, found == env);
  show("unknown version", java_vm->GetEnv(&found, 0x7fff));
  jclass marker = env->FindClass("NativeCalls$Marker");
  show("FindClass with no caller", text_of(env, marker));
  env->CallVoidMethod(action, env->GetMethodID(env->FindClass("java/lang/Runnable"), "run", "()V"));
  show("detach", java_vm->DetachCurrentThread());
  show("detach again", java_vm->DetachCurrentThread(), java_vm->GetEnv(&found, JNI_VERSION_21));
}

}  // namespace

NATIVE jint JNI_OnLoad(JavaVM* vm, void*) {
  java_vm = vm;
  void* found = nullptr;
  if (vm->GetEnv(&found, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  auto* env = static_cast<JNIEnv*>(found);
  marker_found = env->FindClass("NativeCalls$Marker") != nullptr;
  register_native(env, env->FindClass("NativeCalls"), "registered", "()I", constant<1>);
  return JNI_VERSION_24;
}

NATIVE jobject Java_NativeCalls_mixed(JNIEnv* env, jclass type, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j,
                                      jfloat f, jdouble d, jobject o, jfloat f2, jdouble d2, jfloat f3, jdouble d3,
                                      jfloat f4, jdouble d4, jfloat f5, jdouble d5, jobject o2, jbyte b2, jlong j2,
                                      jfloat f6, jobject none) {
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
  jmethodID joined = env->GetStaticMethodID(
      type, "joined", "(ZBCSIJFDLjava/lang/Object;FDFDFDFDLjava/lang/Object;BJFLjava/lang/Object;)Ljava/lang/String;");
  const jvalue values[] = {{.z = z},  {.b = b},  {.c = c},  {.s = s},  {.i = i},  {.j = j},   {.f = f},  {.d = d},
                           {.l = o},  {.f = f2}, {.d = d2}, {.f = f3}, {.d = d3}, {.f = f4},  {.d = d4}, {.f = f5},
                           {.d = d5}, {.l = o2}, {.b = b2}, {.j = j2}, {.f = f6}, {.l = none}};
  show("mixed, as an array", text_of(env, env->CallStaticObjectMethodA(type, joined, values)), none == nullptr);
  return env->CallStaticObjectMethod(type, joined, z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, o2, b2,
                                     j2, f6, none);
}

NATIVE jdouble Java_NativeCalls_fewOnStack(JNIEnv* env, jobject self, jint a, jint b, jint c, jint d, jlong e,
                                           jdouble x, jobject same) {
  return (a + 10 * b + 100 * c + 1000 * d + e + x) * env->IsSameObject(self, same);
}

// These fill the whole register, whatever Java declares.
NATIVE jlong Java_NativeCalls_asBoolean(JNIEnv*, jclass, jlong bits) { return bits; }
NATIVE jlong Java_NativeCalls_asByte(JNIEnv*, jclass, jlong bits) { return bits; }
NATIVE jlong Java_NativeCalls_asChar(JNIEnv*, jclass, jlong bits) { return bits; }
NATIVE jlong Java_NativeCalls_asShort(JNIEnv*, jclass, jlong bits) { return bits; }
NATIVE jlong Java_NativeCalls_asInt(JNIEnv*, jclass, jlong bits) { return bits; }

NATIVE jfloat Java_NativeCalls_half(JNIEnv*, jclass, jfloat value) { return value / 2; }

NATIVE jint Java_NativeCalls_overloaded__I(JNIEnv*, jclass, jint value) { return -value; }

NATIVE jint Java_NativeCalls_overloaded__Ljava_lang_String_2(JNIEnv* env, jclass, jstring value) {
  return env->GetStringLength(value);
}

NATIVE jint Java_NativeCalls_00024Odd_1Name_caf_000e9_1_00024___3_3ILjava_lang_String_2(JNIEnv* env, jclass,
                                                                                        jarray grid, jstring text) {
  return env->GetArrayLength(grid) * 10 + env->GetStringLength(text);
}

NATIVE jint Java_NativeCalls_rebind(JNIEnv* env, jclass type, jboolean keep) {
  if (keep == JNI_FALSE) return env->UnregisterNatives(type);
  show("registering an unknown method", register_native(env, type, "registered", "(J)I", constant<0>));
  show("  throws", caught_type(env));
  show("registering a Java method", register_native(env, type, "pong", "(I)I", constant<0>));
  show("  throws", caught(env));
  return register_native(env, type, "registered", "()I", constant<2>);
}

NATIVE jboolean Java_NativeCalls_markerFoundOnLoad(JNIEnv*, jclass) { return static_cast<jboolean>(marker_found); }

NATIVE jboolean Java_NativeCalls_staticLocked(JNIEnv* env, jclass type) { return holds_lock(env, type); }

NATIVE jboolean Java_NativeCalls_locked(JNIEnv* env, jobject self, jboolean fail) {
  const jboolean held = holds_lock(env, self);
  if (fail != JNI_FALSE) env->ThrowNew(env->FindClass("java/lang/IllegalStateException"), "while locked");
  return held;
}

NATIVE jint Java_NativeCalls_pingPong(JNIEnv* env, jclass type, jint depth) {
  return env->CallStaticIntMethod(type, env->GetStaticMethodID(type, "pong", "(I)I"), depth);
}

NATIVE jobject Java_NativeCalls_relay(JNIEnv* env, jclass, jobject action) {
  jclass callable = env->FindClass("java/util/concurrent/Callable");
  return env->CallObjectMethod(action, env->GetMethodID(callable, "call", "()Ljava/lang/Object;"));
}

NATIVE jobject Java_NativeCalls_throughGlobal(JNIEnv* env, jclass, jobject object) { return env->NewGlobalRef(object); }

NATIVE void Java_NativeCalls_onNewThread(JNIEnv* env, jclass, jstring name, jboolean is_daemon, jobject action) {
  std::string text = text_of(env, name);
  jobject shared = env->NewGlobalRef(action);
  std::thread(run_attached, name == nullptr ? nullptr : text.data(), is_daemon != JNI_FALSE, shared).join();
  env->DeleteGlobalRef(shared);
}

NATIVE jint Java_NativeCalls_detachInCall(JNIEnv*, jclass) { return java_vm->DetachCurrentThread(); }

// The native methods of NativeTable.java.
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <limits>
#include <thread>
#include <utility>
#include <vector>

#include "support.h"

namespace {

void call_static(JNIEnv* env, jclass type, const char* name) {
  env->CallStaticVoidMethod(type, env->GetStaticMethodID(type, name, "()V"));
}

void collect_in_new_thread(JavaVM* vm) {
  std::thread([vm] {
    void* found = nullptr;
    vm->AttachCurrentThread(&found, nullptr);
    auto* env = static_cast<JNIEnv*>(found);
    call_static(env, env->FindClass("NativeTable"), "collect");
    vm->DetachCurrentThread();
  }).join();
}

template <typename Range>
std::string numbers(const Range& values) {
  std::string text;
  for (const auto value : values) text += std::to_string(value) + ",";
  return text;
}

long peak_kibibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

#define CHECK_PRIMITIVE(Name, T, letter, member, value)                                                           \
  do {                                                                                                            \
    jfieldID field = env->GetFieldID(type, "field" letter, letter);                                               \
    jfieldID static_field = env->GetStaticFieldID(type, "static" letter, letter);                                 \
    env->Set##Name##Field(self, field, value);                                                                    \
    env->SetStatic##Name##Field(type, static_field, value);                                                       \
    show(#Name " fields", +env->Get##Name##Field(self, field), +env->GetStatic##Name##Field(type, static_field)); \
    jmethodID next = env->GetMethodID(type, "next", "(" letter ")" letter);                                       \
    jmethodID previous = env->GetStaticMethodID(type, "previous", "(" letter ")" letter);                         \
    jvalue argument{.j = -1};                                                                                     \
    argument.member = value;                                                                                      \
    show(#Name " calls", +env->Call##Name##Method(self, next, argument.member),                                   \
         +env->Call##Name##MethodA(self, next, &argument),                                                        \
         +env->CallNonvirtual##Name##Method(self, type, next, argument.member),                                   \
         +env->functions->CallNonvirtual##Name##Method(env, self, type, next, argument.member),                   \
         +env->functions->CallStatic##Name##Method(env, type, previous, argument.member),                         \
         +env->CallStatic##Name##MethodA(type, previous, &argument));                                             \
    T##Array array = env->New##Name##Array(4);                                                                    \
    env->Set##Name##ArrayRegion(array, 1, 1, &argument.member);                                                   \
    auto* elements = env->Get##Name##ArrayElements(array, nullptr);                                               \
    elements[3] = elements[1];                                                                                    \
    env->Release##Name##ArrayElements(array, elements, 0);                                                        \
    std::array<T, 4> copy{};                                                                                      \
    env->Get##Name##ArrayRegion(array, 0, 4, copy.data());                                                        \
    show(#Name " array", numbers(copy));                                                                          \
  } while (false)

NATIVE void Java_NativeTable_primitives(JNIEnv* env, jobject self) {
  constexpr int kReservedSlots = 4;
  const auto* slots = reinterpret_cast<void* const*>(env->functions);
  show("empty slots", std::count(slots + kReservedSlots, slots + sizeof(*env->functions) / sizeof(void*), nullptr));
  show("version", env->GetVersion());
  jclass type = env->GetObjectClass(self);
  CHECK_PRIMITIVE(Boolean, jboolean, "Z", z, JNI_TRUE);
  CHECK_PRIMITIVE(Byte, jbyte, "B", b, -128);
  CHECK_PRIMITIVE(Char, jchar, "C", c, 0xffff);
  CHECK_PRIMITIVE(Short, jshort, "S", s, -32768);
  CHECK_PRIMITIVE(Int, jint, "I", i, std::numeric_limits<jint>::min());
  CHECK_PRIMITIVE(Long, jlong, "J", j, std::numeric_limits<jlong>::max());
  CHECK_PRIMITIVE(Float, jfloat, "F", f, -1.5F);
  CHECK_PRIMITIVE(Double, jdouble, "D", d, 2.25);
}

NATIVE void Java_NativeTable_objects(JNIEnv* env, jobject self, jbyteArray class_file, jobject virtual_thread) {
  jclass type = env->GetObjectClass(self);
  jclass named = env->FindClass("NativeTable$Named");
  jclass base = env->FindClass("NativeTable$Base");
  jclass derived = env->FindClass("NativeTable$Derived");
  jmethodID constructor = env->GetMethodID(derived, "<init>", "(ILjava/lang/String;)V");
  jobject object = env->NewObject(derived, constructor, 2, env->NewStringUTF("ab"));
  jmethodID which = env->GetMethodID(base, "which", "()I");
  show("dispatch", env->CallIntMethod(object, which), env->CallNonvirtualIntMethod(object, base, which));
  for (jclass holder : {named, derived}) {
    show("default",
         text_of(env, env->CallObjectMethod(object, env->GetMethodID(holder, "name", "()Ljava/lang/String;"))));
  }
  env->SetObjectField(self, env->GetFieldID(type, "object", "Ljava/lang/Object;"), object);
  jfieldID static_object = env->GetStaticFieldID(type, "staticObject", "Ljava/lang/Object;");
  env->SetStaticObjectField(type, static_object, env->AllocObject(derived));
  show("allocated", text_of(env, env->GetStaticObjectField(type, static_object)));
  env->AllocObject(base);
  show("abstract", caught(env));

  show("superclasses", text_of(env, env->GetSuperclass(derived)), text_of(env, env->GetSuperclass(named)),
       text_of(env, env->GetSuperclass(env->FindClass("[[I"))));
  show("subtypes", +env->IsAssignableFrom(derived, named), +env->IsAssignableFrom(named, derived),
       +env->IsInstanceOf(object, named), +env->IsInstanceOf(self, named), +env->IsInstanceOf(nullptr, named));
  show("module", text_of(env, env->GetModule(env->FindClass("java/sql/Date"))));
  show("virtual", +env->IsVirtualThread(virtual_thread), +env->IsVirtualThread(object), +env->IsVirtualThread(nullptr));
  jobject reflected_method = env->ToReflectedMethod(derived, constructor, JNI_FALSE);
  jobject reflected_field = env->ToReflectedField(type, static_object, JNI_TRUE);
  show("reflected", text_of(env, reflected_method), env->FromReflectedMethod(reflected_method) == constructor,
       text_of(env, reflected_field), env->FromReflectedField(reflected_field) == static_object);

  show("finding Lazy");
  env->FindClass("NativeTable$Lazy");
  for (const char* name : {"no/Such", "[Lno/Such;", "java.lang.String", "NativeTable$Broken"}) {
    const bool found = env->FindClass(name) != nullptr;
    show(name, found, caught(env));
  }
  env->GetMethodID(derived, "which", "()J");
  show("wrong descriptor", caught_type(env));
  env->GetStaticMethodID(derived, "which", "()I");
  show("not static", caught(env));
  env->GetMethodID(derived, "<init>", "()V");
  show("constructors are not inherited", caught(env));
  env->GetFieldID(type, "staticI", "I");
  show("static field", caught(env));
  env->GetStaticFieldID(type, "fieldI", "I");
  show("instance field", caught(env));

  std::vector<jbyte> bytes(env->GetArrayLength(class_file));
  env->GetByteArrayRegion(class_file, 0, bytes.size(), bytes.data());
  env->DefineClass(nullptr, nullptr, bytes.data(), 20);
  show("truncated", caught_type(env));
  show("defined", text_of(env, env->DefineClass("NativeTable$Defined", nullptr, bytes.data(), bytes.size())));

  show("monitor", env->MonitorEnter(object), env->MonitorEnter(object));
  show("released", env->MonitorExit(object), env->MonitorExit(object));
  const jint status = env->MonitorExit(object);
  show("not held", status, caught(env));
}

NATIVE void Java_NativeTable_strings(JNIEnv* env, jclass) {
  for (const std::vector<jchar>& units :
       {std::vector<jchar>{'a', 0, 0xe9, 'z'}, {'a', 0x20ac, 0xd83d, 0xde00, 0xd800}}) {
    jstring string = env->NewString(units.data(), units.size());
    const jsize length = env->GetStringLength(string);
    show("lengths", length, env->GetStringUTFLength(string), env->GetStringUTFLengthAsLong(string));
    const std::string utf = text_of(env, string);
    show("UTF", numbers(utf));
    jstring again = env->NewStringUTF(utf.c_str());
    const jchar* characters = env->GetStringChars(again, nullptr);
    const jchar* critical = env->GetStringCritical(again, nullptr);
    const bool same =
        std::equal(units.begin(), units.end(), characters) && std::equal(units.begin(), units.end(), critical);
    env->ReleaseStringCritical(again, critical);
    env->ReleaseStringChars(again, characters);
    std::array<jchar, 2> region{};
    env->GetStringRegion(string, 1, 2, region.data());
    std::string utf_region(8, '#');
    env->GetStringUTFRegion(string, 1, 2, utf_region.data());
    show("regions", same, numbers(region), numbers(utf_region));
    env->GetStringRegion(string, length - 1, 2, region.data());
    show("beyond the end", caught(env));
  }
  show("empty", env->GetStringLength(env->NewStringUTF("")), env->NewStringUTF(nullptr) == nullptr);
}

NATIVE void Java_NativeTable_arrays(JNIEnv* env, jclass type) {
  jobjectArray strings = env->NewObjectArray(3, env->FindClass("java/lang/String"), env->NewStringUTF("same"));
  env->SetObjectArrayElement(strings, 1, nullptr);
  show("elements", text_of(env, env->GetObjectArrayElement(strings, 2)),
       text_of(env, env->GetObjectArrayElement(strings, 1)));
  env->GetObjectArrayElement(strings, 3);
  show("index", caught(env));
  env->SetObjectArrayElement(strings, 0, type);
  show("store", caught(env));
  env->SetObjectArrayElement(env->NewObjectArray(2, env->FindClass("[I"), nullptr), 1, strings);
  show("store in a grid", caught(env));
  env->NewIntArray(-1);
  show("negative", caught(env));

  std::vector<jint> many(100'000, 7);
  jintArray big = env->NewIntArray(many.size() + 1);
  env->SetIntArrayRegion(big, 1, many.size(), many.data());
  jint* all = env->GetIntArrayElements(big, nullptr);
  all[many.size() - 1] += all[many.size()];
  env->ReleaseIntArrayElements(big, all, 0);
  env->GetIntArrayRegion(big, 0, many.size(), many.data());
  show("long copies", many.front(), many[1], many.back());

  jintArray array = env->NewIntArray(3);
  std::array<jint, 3> copy{};
  const auto contents = [&] {
    env->GetIntArrayRegion(array, 0, 3, copy.data());
    return numbers(copy);
  };
  for (const auto& [start, length] :
       {std::pair{3, 0}, {2, 2}, {-1, 1}, {0, -1}, {1, std::numeric_limits<jint>::max()}}) {
    env->SetIntArrayRegion(array, start, length, copy.data());
    show("region", caught(env));
  }
  jint* elements = env->GetIntArrayElements(array, nullptr);
  elements[0] = 1;
  env->ReleaseIntArrayElements(array, elements, JNI_COMMIT);
  elements[1] = 2;
  env->ReleaseIntArrayElements(array, elements, JNI_ABORT);
  show("commit, then abort", contents());

  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  jboolean is_copy = JNI_TRUE;
  auto* outer = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, &is_copy));
  auto* inner = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  inner[1] = 5;
  env->ReleasePrimitiveArrayCritical(array, inner, 0);
  collect_in_new_thread(vm);
  outer[2] = 6;
  env->ReleasePrimitiveArrayCritical(array, outer, 0);
  call_static(env, type, "collect");
  show("critical", +is_copy, contents());
}

NATIVE void Java_NativeTable_exceptions(JNIEnv* env, jclass) {
  jclass io = env->FindClass("java/io/IOException");
  jclass plain = env->FindClass("NativeTable$Plain");
  show("none", +env->ExceptionCheck(), env->ExceptionOccurred() == nullptr);
  show("ThrowNew", env->ThrowNew(io, "first"));
  show("pending", +env->ExceptionCheck());
  jthrowable first = env->ExceptionOccurred();
  env->ThrowNew(io, "second");
  show("replaced", caught(env));
  show("Throw", env->Throw(first));
  show("thrown again", caught(env));
  env->ThrowNew(plain, nullptr);
  show("no message", caught(env));
  env->ThrowNew(plain, "text");
  show("no such constructor", caught_type(env));
  env->Throw(first);
  env->ExceptionDescribe();
  show("described", +env->ExceptionCheck());
}

NATIVE void Java_NativeTable_references(JNIEnv* env, jclass type) {
  jobject local = env->NewStringUTF("local");
  jobject other = env->NewStringUTF("global");
  jobject global = env->NewGlobalRef(other);
  jweak weak = env->NewWeakGlobalRef(other);
  env->DeleteLocalRef(other);
  show("kinds", env->GetObjectRefType(local), env->GetObjectRefType(global), env->GetObjectRefType(weak),
       env->GetObjectRefType(nullptr), env->NewGlobalRef(nullptr) == nullptr);

  show("frame", env->PushLocalFrame(1000), env->EnsureLocalCapacity(1000), env->EnsureLocalCapacity(-1));
  std::vector<jobject> many;
  many.reserve(1000);
  for (int i = 0; i < 1000; ++i) many.push_back(env->NewStringUTF(std::to_string(i).c_str()));
  call_static(env, type, "collect");
  int intact = 0;
  for (int i = 0; i < 1000; ++i) intact += static_cast<int>(text_of(env, many[i]) == std::to_string(i));
  jweak dropped = env->NewWeakGlobalRef(many[0]);
  jobject kept = env->PopLocalFrame(many[999]);
  call_static(env, type, "collect");
  show("after collections", intact, text_of(env, local), text_of(env, global), text_of(env, kept),
       +env->IsSameObject(weak, global), +env->IsSameObject(dropped, nullptr));
  env->DeleteGlobalRef(global);
  call_static(env, type, "collect");
  show("cleared", +env->IsSameObject(weak, nullptr), env->NewLocalRef(weak) == nullptr,
       env->NewGlobalRef(weak) == nullptr);
  env->DeleteWeakGlobalRef(weak);
  env->DeleteWeakGlobalRef(dropped);

  // Each reference is deleted while a newer one exists, and half of them from an inner frame. Keeping one word for
  // each would take 16 MiB.
  const long peak = peak_kibibytes();
  for (int i = 0; i < 2 * 1024 * 1024; ++i) {
    jobject older = std::exchange(local, env->NewLocalRef(local));
    if (i % 2 == 0) env->PushLocalFrame(1);
    env->DeleteLocalRef(older);
    if (i % 2 == 0) env->PopLocalFrame(nullptr);
  }
  show("cells are reused", peak_kibibytes() - peak < 4096, text_of(env, local));
  env->PushLocalFrame(1);  // The return pops it.
}

NATIVE jobject Java_NativeTable_buffers(JNIEnv* env, jclass, jobject direct, jobject on_heap) {
  static std::array<jbyte, 3> memory{7, 8, 9};
  show("direct", +static_cast<jbyte*>(env->GetDirectBufferAddress(direct))[2], env->GetDirectBufferCapacity(direct));
  show("on the heap", env->GetDirectBufferAddress(on_heap) == nullptr, env->GetDirectBufferCapacity(on_heap));
  env->NewDirectByteBuffer(memory.data(), -1);
  show("negative capacity", caught(env));
  return env->NewDirectByteBuffer(memory.data(), memory.size());
}

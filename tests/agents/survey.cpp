// The functions that few agents use. Each answer becomes a line, with only as much of it as both VMs must share.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "support.h"

namespace agent {
namespace {

using std::to_string;

std::string report;

void say(const std::string& title, jvmtiError error, const std::string& answer = "") {
  report += title + ": " + (error == JVMTI_ERROR_NONE ? "ok " + answer : name_of(error)) + "\n";
}

/// For a function whose last parameter takes a number.
template <typename Number, typename Function, typename... Args>
void ask(const char* title, Function function, Args... arguments) {
  Number answer{};
  const jvmtiError error = (jvmti->*function)(arguments..., &answer);
  say(title, error, to_string(answer));
}

/// For one that gives an array of references: whether `wanted` is among them.
template <typename Reference, typename Function, typename... Args>
void ask_for(JNIEnv* jni, const char* title, jobject wanted, Function function, Args... arguments) {
  jint count = 0;
  Reference* all = nullptr;
  const jvmtiError error = (jvmti->*function)(arguments..., &count, &all);
  const bool has_it = std::any_of(all, all + count, [&](jobject each) { return jni->IsSameObject(each, wanted) != 0; });
  say(title, error, has_it ? "has it" : "lacks it");
}

jstring take_report(JNIEnv* jni) { return to_java(jni, std::exchange(report, "")); }

void survey_members(JNIEnv* jni, jclass type) {
  jint count = 0;
  jfieldID* fields = nullptr;
  jvmti->GetClassFields(type, &count, &fields);
  for (jfieldID field : std::span(fields, count)) {
    jclass holder = nullptr;
    say("field's class", jvmti->GetFieldDeclaringClass(type, field, &holder));
    report += signature_of(holder) + "\n";
    ask<jboolean>("synthetic field", &jvmtiEnv::IsFieldSynthetic, type, field);
  }
  // HotSpot checks this only of an instance's field, as the last one is.
  if (count > 0)
    ask<jint>("of another class", &jvmtiEnv::GetFieldModifiers, jni->FindClass("java/lang/Object"), fields[count - 1]);
  jmethodID* methods = nullptr;
  jvmti->GetClassMethods(type, &count, &methods);
  for (jmethodID method : std::span(methods, count)) {
    report += name_of(method) + "\n";
    ask<jint>("locals", &jvmtiEnv::GetMaxLocals, method);
    ask<jboolean>("native", &jvmtiEnv::IsMethodNative, method);
    ask<jboolean>("synthetic", &jvmtiEnv::IsMethodSynthetic, method);
    ask<jboolean>("obsolete", &jvmtiEnv::IsMethodObsolete, method);
    jlocation start = 0;
    ask<jlocation>("end", &jvmtiEnv::GetMethodLocation, method, &start);
  }
}

std::string traced_frames(const jvmtiStackInfo& stack) {
  std::string text = name_of_thread(stack.thread) + " " + to_string(stack.state);
  for (const jvmtiFrameInfo& frame : std::span(stack.frame_buffer, stack.frame_count)) {
    if (is_traced(frame.method)) text += " " + name_of(frame.method);
  }
  return text;
}

void survey_stacks(JNIEnv* jni, jthread waiter, jthread unstarted) {
  jvmtiStackInfo* stacks = nullptr;
  jint count = 0;
  say("all stacks", jvmti->GetAllStackTraces(50, &stacks, &count));
  for (const jvmtiStackInfo& stack : std::span(stacks, count)) {
    if (jni->IsSameObject(stack.thread, waiter) != 0) report += traced_frames(stack) + "\n";
  }
  const std::vector<jthread> listed{waiter, unstarted};
  say("listed stacks", jvmti->GetThreadListStackTraces(2, listed.data(), 50, &stacks));
  for (const jvmtiStackInfo& stack : std::span(stacks, 2)) report += traced_frames(stack) + "\n";
  say("negative depth", jvmti->GetAllStackTraces(-1, &stacks, &count));
  std::vector<jvmtiFrameInfo> frames(2);
  for (const jint start : {-2, -1000, 1000})
    ask<jint>("trace", &jvmtiEnv::GetStackTrace, waiter, start, 2, frames.data());
}

void survey_suspension(jthread waiter, jthread unstarted, jthread virtual_waiter) {
  const std::vector<jthread> listed{waiter, unstarted, virtual_waiter};
  std::vector<jvmtiError> results(listed.size());
  for (const auto change : {&jvmtiEnv::SuspendThreadList, &jvmtiEnv::SuspendThreadList, &jvmtiEnv::ResumeThreadList,
                            &jvmtiEnv::ResumeThreadList}) {
    say("list", (jvmti->*change)(3, listed.data(), results.data()));
    for (const jvmtiError result : results) say("  one", result);
    ask<jint>("state", &jvmtiEnv::GetThreadState, waiter);
  }
  for (const jint excepted : {1, 0}) {
    say("all virtual", jvmti->SuspendAllVirtualThreads(excepted, &virtual_waiter));
    ask<jint>("state", &jvmtiEnv::GetThreadState, virtual_waiter);
    say("resumed", jvmti->ResumeAllVirtualThreads(0, nullptr));
    ask<jint>("state", &jvmtiEnv::GetThreadState, virtual_waiter);
  }
  say("not virtual", jvmti->SuspendAllVirtualThreads(1, &waiter));
}

void survey_timers() {
  jvmtiTimerInfo info{};
  for (const auto get :
       {&jvmtiEnv::GetTimerInfo, &jvmtiEnv::GetCurrentThreadCpuTimerInfo, &jvmtiEnv::GetThreadCpuTimerInfo}) {
    const jvmtiError error = (jvmti->*get)(&info);
    say("timer", error, to_string(info.kind) + " " + to_string(info.max_value));
  }
  jlong first = 0;
  jlong second = 0;
  say("own time", jvmti->GetCurrentThreadCpuTime(&first));
  say("thread's time", jvmti->GetThreadCpuTime(nullptr, &second));
  say("clock", jvmti->GetTime(&second), first > 0 && second >= first ? "in order" : "out of order");
}

JNINativeInterface_* usual_table = nullptr;

}  // namespace

AGENT_METHOD(jstring, surveyClass)(JNIEnv* jni, jclass, jclass type) {
  ask<jboolean>("interface", &jvmtiEnv::IsInterface, type);
  ask<jboolean>("array", &jvmtiEnv::IsArrayClass, type);
  ask<jboolean>("modifiable", &jvmtiEnv::IsModifiableClass, type);
  jint minor = 0;
  ask<jint>("version", &jvmtiEnv::GetClassVersionNumbers, type, &minor);
  char* extension = nullptr;
  say("debug extension", jvmti->GetSourceDebugExtension(type, &extension));
  jobject loader = nullptr;
  const jvmtiError error = jvmti->GetClassLoader(type, &loader);
  say("loader", error, describe(jni, loader));
  ask_for<jclass>(jni, "loaded", type, &jvmtiEnv::GetLoadedClasses);
  ask_for<jclass>(jni, "its loader's", type, &jvmtiEnv::GetClassLoaderClasses, loader);
  ask_for<jclass>(jni, "the boot loader's", type, &jvmtiEnv::GetClassLoaderClasses, nullptr);
  jint count = 0;
  unsigned char* bytes = nullptr;
  jint size = 0;
  const jvmtiError pool_error = jvmti->GetConstantPool(type, &count, &size, &bytes);
  unsigned sum = 0;
  for (const unsigned char each : std::span(bytes, size)) sum = 31 * sum + each;
  say("pool", pool_error, to_string(count) + " " + to_string(size) + " " + to_string(sum));
  survey_members(jni, type);
  return take_report(jni);
}

AGENT_METHOD(jstring, surveyThreads)
(JNIEnv* jni, jclass, jthread waiter, jthread unstarted, jthread virtual_waiter, jobject lock) {
  jthread current = nullptr;
  say("current", jvmti->GetCurrentThread(&current));
  report += name_of_thread(current) + "\n";
  ask_for<jthread>(jni, "all", waiter, &jvmtiEnv::GetAllThreads);
  ask_for<jthread>(jni, "all", virtual_waiter, &jvmtiEnv::GetAllThreads);
  ask_for<jobject>(jni, "owned", lock, &jvmtiEnv::GetOwnedMonitorInfo, waiter);
  jvmtiThreadInfo info{};
  jvmtiThreadGroupInfo group{};
  jvmti->GetThreadInfo(waiter, &info);
  jvmti->GetThreadGroupInfo(info.thread_group, &group);
  ask_for<jthreadGroup>(jni, "top groups", group.parent, &jvmtiEnv::GetTopThreadGroups);
  jint count = 0;
  jthread* threads = nullptr;
  ask_for<jthreadGroup>(jni, "children", info.thread_group, &jvmtiEnv::GetThreadGroupChildren, group.parent, &count,
                        &threads);
  ask_for<jthreadGroup>(jni, "children", nullptr, &jvmtiEnv::GetThreadGroupChildren, info.thread_group, &count,
                        &threads);
  report += to_string(count) + " threads\n";
  survey_stacks(jni, waiter, unstarted);
  survey_suspension(waiter, unstarted, virtual_waiter);
  ask<jlong>("a virtual thread's time", &jvmtiEnv::GetThreadCpuTime, virtual_waiter);
  for (jthread each : {waiter, unstarted, virtual_waiter}) say("interrupt", jvmti->InterruptThread(each));
  return take_report(jni);
}

/// Of the caller, whose variables are `this`, a long, a float and a double.
AGENT_METHOD(jstring, surveyFrame)(JNIEnv* jni, jclass) {
  jobject receiver = nullptr;
  const jvmtiError error = jvmti->GetLocalInstance(nullptr, 1, &receiver);
  say("receiver", error, describe(jni, receiver));
  say("of a static method", jvmti->GetLocalInstance(nullptr, 2, &receiver));
  say("long", jvmti->SetLocalLong(nullptr, 1, 1, -7));
  say("float", jvmti->SetLocalFloat(nullptr, 1, 3, 1.5F));
  say("double", jvmti->SetLocalDouble(nullptr, 1, 4, 2.25));
  say("mismatch", jvmti->SetLocalDouble(nullptr, 1, 1, 0));
  say("frame pop", jvmti->NotifyFramePop(nullptr, 1));
  say("again", jvmti->NotifyFramePop(nullptr, 1));
  say("cleared", jvmti->ClearAllFramePops(nullptr));
  return take_report(jni);
}

AGENT_METHOD(jstring, surveyEnvironment)(JNIEnv* jni, jclass) {
  jint number = 0;
  jvmti->GetVersionNumber(&number);
  report += "version " + to_string((number & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR) + "\n";
  ask<jvmtiJlocationFormat>("locations", &jvmtiEnv::GetJLocationFormat);
  ask<jint>("processors", &jvmtiEnv::GetAvailableProcessors);
  ask<jlong>("size of null", &jvmtiEnv::GetObjectSize, nullptr);
  say("verbose", jvmti->SetVerboseFlag(JVMTI_VERBOSE_CLASS, JNI_FALSE));
  say("verbose", jvmti->SetVerboseFlag(static_cast<jvmtiVerboseFlag>(3), JNI_FALSE));
  unsigned char* memory = nullptr;
  for (const jlong size : {-1L, 0L, 10L, 1L << 60U}) say("allocate", jvmti->Allocate(size, &memory));
  for (const char* name : {"colour", "java.vm.specification.version", "absent"}) {
    char* value = nullptr;
    const jvmtiError error = jvmti->GetSystemProperty(name, &value);
    say(name, error, take(value));
  }
  char** names = nullptr;
  say("properties", jvmti->GetSystemProperties(&number, &names));
  report += to_string(std::count(names, names + number, std::string("colour"))) + " colour\n";

  jvmtiEnv* other = new_env(jni);
  void* stored = nullptr;
  other->SetEnvironmentLocalStorage(&number);
  say("storage", other->GetEnvironmentLocalStorage(&stored));
  report += stored == &number ? "kept\n" : "lost\n";
  jvmtiCapabilities can{};
  other->GetPotentialCapabilities(&can);
  report += "may suspend " + to_string(can.can_suspend) + ", tag " + to_string(can.can_tag_objects) + "\n";
  can = {};
  can.can_tag_objects = 1;
  for (const auto change : {&jvmtiEnv::AddCapabilities, &jvmtiEnv::RelinquishCapabilities}) {
    jvmtiCapabilities has{};
    (other->*change)(&can);
    other->GetCapabilities(&has);
    report += "can tag " + to_string(has.can_tag_objects) + "\n";
  }
  jrawMonitorID monitor = nullptr;
  other->CreateRawMonitor("short-lived", &monitor);
  other->RawMonitorEnter(monitor);
  say("destroy", other->DestroyRawMonitor(monitor));
  say("destroy null", other->DestroyRawMonitor(nullptr));

  static std::atomic<bool> has_interpreter = false;
  jvmtiEventCallbacks on{};
  on.DynamicCodeGenerated = [](jvmtiEnv*, const char* name, const void*, jint size) {
    if (std::strcmp(name, "Interpreter") == 0 && size > 0) has_interpreter = true;
  };
  other->SetEventCallbacks(&on, sizeof(on));
  other->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, nullptr);
  for (const jvmtiEvent event :
       {JVMTI_EVENT_DYNAMIC_CODE_GENERATED, JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_VM_INIT}) {
    say("generate", other->GenerateEvents(event));
  }
  report += has_interpreter ? "has an interpreter\n" : "has none\n";
  say("extension", other->SetExtensionEventCallback(1000, nullptr));
  survey_timers();
  return take_report(jni);
}

/// With the walks of JVMTI 1.0: tags every instance, and then counts the tags.
AGENT_METHOD(jint, countByTagging)(JNIEnv*, jclass, jclass type) {
  const auto count = [](jlong, jlong, jlong* tag, void* total) {
    ++*static_cast<jint*>(total);
    *tag = 77;
    return JVMTI_ITERATION_CONTINUE;
  };
  jint total = 0;
  jvmti->IterateOverInstancesOfClass(type, JVMTI_HEAP_OBJECT_UNTAGGED, count, &total);
  jvmti->IterateOverHeap(JVMTI_HEAP_OBJECT_TAGGED, count, &total);
  return total;
}

AGENT_METHOD(jstring, surveyModules)
(JNIEnv* jni, jclass, jobject base, jobject other, jclass service, jclass provider) {
  ask_for<jobject>(jni, "all", base, &jvmtiEnv::GetAllModules);
  ask_for<jobject>(jni, "all", jni->GetModule(provider), &jvmtiEnv::GetAllModules);
  for (const char* name : {"java/lang", "java.lang", "", "absent"}) {
    jobject module = nullptr;
    const jvmtiError error = jvmti->GetNamedModule(nullptr, name, &module);
    say(name, error, to_string(jni->IsSameObject(module, base)));
  }
  jobject found = nullptr;
  say("no loader", jvmti->GetNamedModule(base, "java/lang", &found));
  jobject unnamed = jni->GetModule(provider);
  for (jobject module : {base, unnamed, jobject{service}, jobject{}}) {
    ask<jboolean>("modifiable", &jvmtiEnv::IsModifiableModule, module);
    say("reads", jvmti->AddModuleReads(module, other));
    say("exports", jvmti->AddModuleExports(module, "jdk.internal.misc", unnamed));
    say("opens", jvmti->AddModuleOpens(module, "java.lang", unnamed));
    say("absent", jvmti->AddModuleOpens(module, "absent", unnamed));
    say("uses", jvmti->AddModuleUses(module, service));
  }
  say("provides", jvmti->AddModuleProvides(other, service, provider));
  say("null service", jvmti->AddModuleUses(base, nullptr));
  say("no class", jvmti->AddModuleUses(base, static_cast<jclass>(base)));
  say("null provider", jvmti->AddModuleProvides(base, service, nullptr));
  return take_report(jni);
}

AGENT_METHOD(jint, addToSearch)(JNIEnv* jni, jclass, jboolean of_boot, jstring path) {
  const std::string text = text_of(jni, path);
  return of_boot != 0 ? jvmti->AddToBootstrapClassLoaderSearch(text.c_str())
                      : jvmti->AddToSystemClassLoaderSearch(text.c_str());
}

/// While it is on, the texts that native code returns are changed.
AGENT_METHOD(jstring, interceptJni)(JNIEnv* jni, jclass, jboolean on) {
  if (usual_table == nullptr) jvmti->GetJNIFunctionTable(&usual_table);
  JNINativeInterface_ table = *usual_table;
  if (on != 0) {
    table.NewStringUTF = [](JNIEnv* env, const char* text) {
      return usual_table->NewStringUTF(env, text != nullptr && std::strcmp(text, "NONE") == 0 ? "intercepted" : text);
    };
  }
  return to_java(jni, jvmti->SetJNIFunctionTable(&table));
}

}  // namespace agent

// JVMTI's functions as native methods, which put their answers into words.
#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

#include "support.h"

namespace agent {
namespace {

using std::to_string;

jmethodID method_named(JNIEnv* jni, jclass type, jstring name) {
  jint count = 0;
  jmethodID* methods = nullptr;
  jvmti->GetClassMethods(type, &count, &methods);
  return *std::find_if(methods, methods + count, [&](jmethodID each) { return name_of(each) == text_of(jni, name); });
}

std::string describe_field(jclass type, jfieldID field) {
  char *name = nullptr, *signature = nullptr, *generic = nullptr;  // NOLINT(readability-isolate-declaration)
  jint modifiers = 0;
  jvmti->GetFieldName(type, field, &name, &signature, &generic);
  jvmti->GetFieldModifiers(type, field, &modifiers);
  return "\n  " + take(name) + " " + take(signature) + " " + take(generic) + " " + to_string(modifiers);
}

std::string describe_method(jmethodID method) {
  char *name = nullptr, *signature = nullptr, *generic = nullptr;  // NOLINT(readability-isolate-declaration)
  jvmti->GetMethodName(method, &name, &signature, &generic);
  std::string text = "\n  " + take(name) + take(signature) + " " + take(generic);
  for (const auto ask : {&jvmtiEnv::GetMethodModifiers, &jvmtiEnv::GetArgumentsSize}) {
    jint answer = 0;
    text += " " + name_of((jvmti->*ask)(method, &answer));
    text += " " + to_string(answer);
  }
  jint count = 0;
  unsigned char* bytes = nullptr;
  if (jvmti->GetBytecodes(method, &count, &bytes) == JVMTI_ERROR_NONE) text += " bytes " + to_string(count);
  jvmtiLineNumberEntry* lines = nullptr;
  if (const jvmtiError error = jvmti->GetLineNumberTable(method, &count, &lines)) return text + " " + name_of(error);
  for (const auto& line : std::span(lines, count))
    text += " " + to_string(line.start_location) + ":" + to_string(line.line_number);
  return text;
}

std::string names_of(jthread* threads, jint count) {
  std::vector<std::string> names;
  std::transform(threads, threads + count, std::back_inserter(names), name_of_thread);
  std::ranges::sort(names);
  std::string text = "[";
  for (const std::string& name : names) text += " " + name;
  return text + " ]";
}

std::string describe_local(JNIEnv* jni, jthread thread, jint depth, const jvmtiLocalVariableEntry& variable) {
  jvalue value{};
  const auto read = [&](auto get, auto& place) {
    const jvmtiError error = (jvmti->*get)(thread, depth, variable.slot, &place);
    if (error != JVMTI_ERROR_NONE) return name_of(error);
    if constexpr (std::is_same_v<decltype(place), jobject&>) {
      return describe(jni, place);
    } else {
      return to_string(place);
    }
  };
  switch (variable.signature[0]) {
    case 'J': return read(&jvmtiEnv::GetLocalLong, value.j);
    case 'F': return read(&jvmtiEnv::GetLocalFloat, value.f);
    case 'D': return read(&jvmtiEnv::GetLocalDouble, value.d);
    case 'L':
    case '[': return read(&jvmtiEnv::GetLocalObject, value.l);
    default: return read(&jvmtiEnv::GetLocalInt, value.i);
  }
}

}  // namespace

AGENT_METHOD(jstring, describeClass)(JNIEnv* jni, jclass, jclass type) {
  char *signature = nullptr, *generic = nullptr, *source = nullptr;  // NOLINT(readability-isolate-declaration)
  jvmti->GetClassSignature(type, &signature, &generic);
  std::string text = take(signature) + " " + take(generic) + " " + name_of(jvmti->GetSourceFileName(type, &source));
  text += " " + take(source);
  jint count = 0;
  for (const auto ask : {&jvmtiEnv::GetClassStatus, &jvmtiEnv::GetClassModifiers}) {
    (jvmti->*ask)(type, &count);
    text += " " + to_string(count);
  }
  jclass* interfaces = nullptr;
  if (const jvmtiError error = jvmti->GetImplementedInterfaces(type, &count, &interfaces)) {
    return to_java(jni, text + " " + name_of(error));
  }
  for (jclass each : std::span(interfaces, count)) text += " " + signature_of(each);
  jfieldID* fields = nullptr;
  jvmti->GetClassFields(type, &count, &fields);
  for (jfieldID field : std::span(fields, count)) text += describe_field(type, field);
  jmethodID* methods = nullptr;
  jvmti->GetClassMethods(type, &count, &methods);
  for (jmethodID method : std::span(methods, count)) text += describe_method(method);
  return to_java(jni, text);
}

AGENT_METHOD(jstring, describeThread)(JNIEnv* jni, jclass, jthread thread) {
  jint state = 0;
  jvmti->GetThreadState(thread, &state);
  jvmtiThreadInfo info{};
  jvmtiThreadGroupInfo group{};
  jvmti->GetThreadInfo(thread, &info);
  if (info.thread_group != nullptr) jvmti->GetThreadGroupInfo(info.thread_group, &group);
  std::string text = take(info.name) + " in " + take(group.name) + " state " + to_string(state);
  std::vector<jvmtiFrameInfo> frames(100);
  jint count = 0;
  if (const jvmtiError error = jvmti->GetStackTrace(thread, 0, 100, frames.data(), &count)) {
    return to_java(jni, text + " " + name_of(error));
  }
  for (const jvmtiFrameInfo& frame : std::span(frames.data(), count)) {
    if (is_traced(frame.method)) text += " " + name_of(frame.method) + "@" + to_string(frame.location);
  }
  jvmtiMonitorStackDepthInfo* owned = nullptr;
  jvmti->GetOwnedMonitorStackDepthInfo(thread, &count, &owned);
  for (const jvmtiMonitorStackDepthInfo& each : std::span(owned, count)) {
    text += " holds " + describe(jni, each.monitor) + " in " + name_of(frames.at(each.stack_depth).method);
  }
  jobject contended = nullptr;
  jvmti->GetCurrentContendedMonitor(thread, &contended);
  return to_java(jni, text + " contends for " + describe(jni, contended));
}

AGENT_METHOD(jstring, describeMonitor)(JNIEnv* jni, jclass, jobject object) {
  jvmtiMonitorUsage usage{};
  if (const jvmtiError error = jvmti->GetObjectMonitorUsage(object, &usage)) return to_java(jni, error);
  return to_java(jni, name_of_thread(usage.owner) + " x" + to_string(usage.entry_count) + " entering " +
                          names_of(usage.waiters, usage.waiter_count) + " waiting " +
                          names_of(usage.notify_waiters, usage.notify_waiter_count));
}

AGENT_METHOD(jstring, describeLocals)(JNIEnv* jni, jclass, jthread thread, jint depth) {
  jmethodID method = nullptr;
  jlocation location = 0;
  jvmti->GetFrameLocation(thread, depth, &method, &location);
  jint count = 0;
  jvmtiLocalVariableEntry* variables = nullptr;
  jvmti->GetLocalVariableTable(method, &count, &variables);
  std::string text = name_of(method);
  for (const jvmtiLocalVariableEntry& each : std::span(variables, count)) {
    if (location < each.start_location || location >= each.start_location + each.length) continue;
    text += " " + take(each.name) + "=" + describe_local(jni, thread, depth, each);
    if (each.generic_signature != nullptr) text += ":" + take(each.generic_signature);
  }
  return to_java(jni, text);
}

AGENT_METHOD(jint, depthOf)(JNIEnv* jni, jclass, jthread thread, jstring name) {
  jmethodID method = nullptr;
  jlocation location = 0;
  for (jint depth = 0; jvmti->GetFrameLocation(thread, depth, &method, &location) == JVMTI_ERROR_NONE; ++depth) {
    if (name_of(method) == text_of(jni, name)) return depth;
  }
  return -1;
}

AGENT_METHOD(jint, setInt)(JNIEnv*, jclass, jint depth, jint slot, jint value) {
  return jvmti->SetLocalInt(nullptr, depth, slot, value);
}

AGENT_METHOD(jint, setObject)(JNIEnv*, jclass, jint depth, jint slot, jobject value) {
  return jvmti->SetLocalObject(nullptr, depth, slot, value);
}

AGENT_METHOD(jint, notifyFramePop)(JNIEnv*, jclass, jint depth) { return jvmti->NotifyFramePop(nullptr, depth); }

AGENT_METHOD(jint, breakAt)(JNIEnv* jni, jclass, jboolean on, jclass type, jstring name, jlong location) {
  jmethodID method = method_named(jni, type, name);
  return on != 0 ? jvmti->SetBreakpoint(method, location) : jvmti->ClearBreakpoint(method, location);
}

AGENT_METHOD(jint, watch)(JNIEnv* jni, jclass, jboolean on, jclass type, jobject reflected) {
  jfieldID field = jni->FromReflectedField(reflected);
  if (on == 0) return jvmti->ClearFieldAccessWatch(type, field) + jvmti->ClearFieldModificationWatch(type, field);
  return jvmti->SetFieldAccessWatch(type, field) + jvmti->SetFieldModificationWatch(type, field);
}

AGENT_METHOD(jint, suspend)(JNIEnv*, jclass, jboolean on, jthread thread) {
  return on != 0 ? jvmti->SuspendThread(thread) : jvmti->ResumeThread(thread);
}

AGENT_METHOD(jint, stop)(JNIEnv*, jclass, jthread thread, jobject error) { return jvmti->StopThread(thread, error); }
AGENT_METHOD(jint, setTag)(JNIEnv*, jclass, jobject object, jlong tag) { return jvmti->SetTag(object, tag); }
AGENT_METHOD(jint, sampleEvery)(JNIEnv*, jclass, jint bytes) { return jvmti->SetHeapSamplingInterval(bytes); }

AGENT_METHOD(jobject, findTagged)(JNIEnv*, jclass, jlong tag) {
  jint count = 0;
  jobject* objects = nullptr;
  jvmti->GetObjectsWithTags(1, &tag, &count, &objects, nullptr);
  return count == 1 ? objects[0] : nullptr;
}

AGENT_METHOD(jlong, countInstances)(JNIEnv*, jclass, jclass type) {
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_iteration_callback = [](jlong, jlong, jlong*, jint, void* count) -> jint {
    ++*static_cast<jlong*>(count);
    return 0;
  };
  jlong count = 0;
  jvmti->ForceGarbageCollection();
  jvmti->IterateThroughHeap(0, type, &callbacks, &count);
  return count;
}

/// The references between tagged objects, by kind and index.
AGENT_METHOD(jstring, describeReferences)(JNIEnv* jni, jclass, jobject start) {
  using Lines = std::vector<std::string>;
  jvmtiHeapCallbacks callbacks{};
  callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong, jlong,
                                         jlong, auto tag, auto referrer, jint, void* lines) -> jint {
    if (*tag == 0) return 0;
    static_cast<Lines*>(lines)->push_back(to_string(*referrer) + " to " + to_string(*tag) + " by " + to_string(kind) +
                                          "/" + to_string(info->field.index) + "\n");
    return JVMTI_VISIT_OBJECTS;
  };
  Lines lines;
  jvmti->FollowReferences(0, nullptr, start, &callbacks, &lines);
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text += line;
  return to_java(jni, text);
}

/// A second environment, its own storage, a raw monitor shared with a thread of the agent's, and some mistakes.
AGENT_METHOD(jstring, exercise)(JNIEnv* jni, jclass, jthread unstarted, jobject plain) {
  jvmtiEnv* other = new_env(jni);
  static jrawMonitorID monitor = nullptr;
  static std::atomic<bool> has_run = false;
  const auto run = [](jvmtiEnv* env, JNIEnv*, void*) {
    env->RawMonitorEnter(monitor);
    has_run = true;
    env->RawMonitorNotifyAll(monitor);
    env->RawMonitorExit(monitor);
  };
  jvmtiCapabilities exclusive{};
  exclusive.can_suspend = 1;
  jlong tag = 0;
  jint number = 0;
  void* stored = &tag;
  jmethodID method = nullptr;
  std::string text;
  for (const jvmtiError error : {
           other->AddCapabilities(&exclusive),
           other->GetTag(plain, &tag),
           other->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_MONITOR_WAIT, nullptr),
           other->SetEventNotificationMode(JVMTI_ENABLE, static_cast<jvmtiEvent>(3), nullptr),
           other->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, unstarted),
           other->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, plain),
           other->SetSystemProperty("a", "b"),
           other->GetClassStatus(static_cast<jclass>(plain), &number),
           other->GetMethodModifiers(nullptr, &number),
           other->GetFrameCount(nullptr, nullptr),
           other->GetFrameLocation(nullptr, 1000, &method, &tag),
           other->GetFrameLocation(nullptr, -1, &method, &tag),
           other->GetObjectHashCode(nullptr, &number),
           jvmti->SetThreadLocalStorage(nullptr, &tag),
           other->GetThreadLocalStorage(nullptr, &stored),
           other->CreateRawMonitor("shared", &monitor),
           other->RawMonitorNotify(monitor),
           other->RawMonitorEnter(monitor),
           other->RawMonitorEnter(monitor),
           other->RawMonitorWait(monitor, 1),
           other->RunAgentThread(unstarted, run, nullptr, 11),
           jvmti->RunAgentThread(unstarted, run, nullptr, JVMTI_THREAD_NORM_PRIORITY),
       }) {
    text += name_of(error) + "\n";
  }
  while (!has_run.load()) other->RawMonitorWait(monitor, 0);
  for (int exit = 0; exit < 3; ++exit) text += name_of(other->RawMonitorExit(monitor)) + "\n";
  text += stored == nullptr ? "storage is the environment's own\n" : "storage is shared\n";
  return to_java(jni, text + name_of(other->DisposeEnvironment()));
}

}  // namespace agent

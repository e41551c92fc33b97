// An agent that notes events in a trace, which the Java program prints. Its option picks its capabilities.
#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "support.h"

namespace agent {
namespace {

using std::to_string;

std::mutex trace_lock;
std::string trace;
JavaVM* java_vm = nullptr;
jclass agent_class = nullptr;
std::atomic<jlong> counted[JVMTI_MAX_EVENT_TYPE_VAL + 1];

void note(const std::string& line) {
  const std::scoped_lock locked(trace_lock);
  trace += line + "\n";
}

std::string place(jmethodID method, jlocation location) { return name_of(method) + "@" + to_string(location); }

std::string describe(JNIEnv* jni, char type, jvalue value) {
  switch (type) {
    case 'V': return "void";
    case 'Z': return to_string(value.z);
    case 'B': return to_string(value.b);
    case 'I': return to_string(value.i);
    case 'J': return to_string(value.j);
    case 'F': return to_string(value.f);
    case 'D': return to_string(value.d);
    default: return agent::describe(jni, value.l);
  }
}

/// Lets the program act inside a callback.
void call_hook(JNIEnv* jni, const char* event, jobject object) {
  jmethodID hook = jni->GetStaticMethodID(agent_class, "runHook", "(Ljava/lang/String;Ljava/lang/Object;)V");
  jni->CallStaticVoidMethod(agent_class, hook, jni->NewStringUTF(event), object);
}

void on_monitor(JNIEnv* jni, const char* event, jthread thread, jobject object, const std::string& detail = "") {
  if (!is_traced(jni->GetObjectClass(object))) return;
  note(std::string(event) + " " + name_of_thread(thread) + detail + (jni->ExceptionCheck() != 0 ? " pending" : ""));
  call_hook(jni, event, object);
}

void on_thread(const char* event, jthread thread) {
  if (name_of_thread(thread).starts_with("traced")) note(event + (" " + name_of_thread(thread)));
}

void on_class(const char* event, jclass type) {
  jint status = 0;
  jvmti->GetClassStatus(type, &status);
  if (is_traced(type)) note(event + (" " + signature_of(type)) + " " + to_string(status));
}

void on_field(JNIEnv* jni, const std::string& event, jclass type, jobject object, jfieldID field) {
  char* name = nullptr;
  jvmti->GetFieldName(type, field, &name, nullptr, nullptr);
  note(event + " " + signature_of(type) + take(name) + " of " + agent::describe(jni, object));
}

void print_phase(const char* event) {
  jvmtiPhase phase{};
  jvmti->GetPhase(&phase);
  std::printf("%s in phase %d\n", event, phase);
  static_cast<void>(std::fflush(stdout));
}

void add_life_callbacks(jvmtiEventCallbacks& on) {
  on.VMStart = [](jvmtiEnv*, JNIEnv*) { print_phase("VMStart"); };
  on.VMInit = [](jvmtiEnv*, JNIEnv*, jthread thread) { print_phase(("VMInit " + name_of_thread(thread)).c_str()); };
  on.VMDeath = [](jvmtiEnv*, JNIEnv*) { print_phase("VMDeath"); };
  on.ThreadStart = [](jvmtiEnv*, JNIEnv*, jthread thread) { on_thread("ThreadStart", thread); };
  on.ThreadEnd = [](jvmtiEnv*, JNIEnv*, jthread thread) { on_thread("ThreadEnd", thread); };
  on.VirtualThreadStart = [](jvmtiEnv*, JNIEnv*, jthread thread) { on_thread("VirtualThreadStart", thread); };
  on.VirtualThreadEnd = [](jvmtiEnv*, JNIEnv*, jthread thread) { on_thread("VirtualThreadEnd", thread); };
  on.ClassLoad = [](jvmtiEnv*, JNIEnv*, jthread, jclass type) { on_class("ClassLoad", type); };
  on.ClassPrepare = [](jvmtiEnv*, JNIEnv* jni, jthread, jclass type) {
    on_class("ClassPrepare", type);
    if (is_traced(type)) call_hook(jni, "ClassPrepare", type);
  };
  on.DataDumpRequest = [](jvmtiEnv*) {
    JNIEnv* jni = nullptr;
    java_vm->GetEnv(reinterpret_cast<void**>(&jni), JNI_VERSION_21);
    call_hook(jni, "DataDumpRequest", nullptr);
  };
  on.ClassFileLoadHook = [](jvmtiEnv*, JNIEnv*, jclass, jobject, const char* name, jobject, jint size,
                            const unsigned char*, jint*, unsigned char**) {
    if (name != nullptr && std::string(name).starts_with("Traced"))
      note("ClassFileLoadHook " + (name + (" " + to_string(size))));
  };
  on.NativeMethodBind = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, void*, void**) {
    if (jni != nullptr && is_traced(method)) note("NativeMethodBind " + name_of(method));
  };
  on.ResourceExhausted = [](jvmtiEnv*, JNIEnv*, jint flags, const void*, const char* description) {
    note("ResourceExhausted " + to_string(flags) + " " + description);
  };
  on.GarbageCollectionStart = [](jvmtiEnv*) { ++counted[JVMTI_EVENT_GARBAGE_COLLECTION_START]; };
  on.GarbageCollectionFinish = [](jvmtiEnv*) { ++counted[JVMTI_EVENT_GARBAGE_COLLECTION_FINISH]; };
  on.ObjectFree = [](jvmtiEnv*, jlong tag) { counted[JVMTI_EVENT_OBJECT_FREE] += tag; };
  on.CompiledMethodLoad = [](jvmtiEnv*, jmethodID method, jint size, const void*, jint, const jvmtiAddrLocationMap*,
                             const void*) {
    if (is_traced(method) && size > 0) ++counted[JVMTI_EVENT_COMPILED_METHOD_LOAD];
  };
  on.VMObjectAlloc = [](jvmtiEnv*, JNIEnv*, jthread, jobject, jclass type, jlong) {
    if (is_traced(type)) note("VMObjectAlloc " + signature_of(type));
  };
  on.SampledObjectAlloc = [](jvmtiEnv*, JNIEnv*, jthread, jobject, jclass type, jlong) {
    jmethodID method = nullptr;
    jlocation location = 0;
    jvmti->GetFrameLocation(nullptr, 0, &method, &location);
    if (is_traced(type) && name_of(method) == "allocate") ++counted[JVMTI_EVENT_SAMPLED_OBJECT_ALLOC];
  };
}

void add_monitor_callbacks(jvmtiEventCallbacks& on) {
  on.MonitorContendedEnter = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject object) {
    on_monitor(jni, "Enter", thread, object);
  };
  on.MonitorContendedEntered = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject object) {
    on_monitor(jni, "Entered", thread, object);
  };
  on.MonitorWait = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject object, jlong timeout) {
    on_monitor(jni, "Wait", thread, object, " for " + to_string(timeout));
  };
  on.MonitorWaited = [](jvmtiEnv*, JNIEnv* jni, jthread thread, jobject object, jboolean timed_out) {
    on_monitor(jni, "Waited", thread, object, timed_out != 0 ? " timed out" : "");
  };
}

void add_code_callbacks(jvmtiEventCallbacks& on) {
  on.MethodEntry = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method) {
    if (is_traced(method)) note("> " + name_of(method));
  };
  on.MethodExit = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jboolean throws, jvalue result) {
    if (!is_traced(method)) return;
    char* descriptor = nullptr;
    jvmti->GetMethodName(method, nullptr, &descriptor, nullptr);
    const char type = std::strchr(descriptor, ')')[1];
    note("< " + name_of(method) + take(descriptor) + " " + (throws != 0 ? "throws" : describe(jni, type, result)));
  };
  on.FramePop = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jboolean throws) {
    note("FramePop " + name_of(method) + (throws != 0 ? " throws" : ""));
  };
  on.Exception = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jlocation location, jobject exception,
                    jmethodID catcher, jlocation handler) {
    if (!is_traced(method)) return;
    note("Exception " + agent::describe(jni, exception) + " " + place(method, location) + " to " +
         (catcher == nullptr ? "nowhere" : place(catcher, handler)));
  };
  on.ExceptionCatch = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jlocation location, jobject exception) {
    if (is_traced(method)) note("Catch " + agent::describe(jni, exception) + " " + place(method, location));
  };
  on.FieldAccess = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jlocation location, jclass type,
                      jobject object,
                      jfieldID field) { on_field(jni, "Read " + place(method, location), type, object, field); };
  on.FieldModification = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jlocation location, jclass type,
                            jobject object, jfieldID field, char letter, jvalue value) {
    on_field(jni, "Write " + place(method, location) + " " + letter + " " + describe(jni, letter, value), type, object,
             field);
  };
  on.SingleStep = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID method, jlocation location) {
    if (is_traced(method)) note("Step " + place(method, location));
  };
  on.Breakpoint = [](jvmtiEnv*, JNIEnv* jni, jthread, jmethodID method, jlocation location) {
    note("Breakpoint " + place(method, location));
    call_hook(jni, "Breakpoint", nullptr);
  };
}

bool is_godwit() {
  char* name = nullptr;
  jvmti->GetSystemProperty("java.vm.name", &name);
  return take(name) == "Godwit";
}

void add_code_capabilities(jvmtiCapabilities& can) {
  can.can_generate_method_entry_events = can.can_generate_method_exit_events = can.can_generate_exception_events = 1;
  can.can_generate_field_access_events = can.can_generate_field_modification_events = 1;
}

/// Only a VM that was given these properties has anything to change.
void change_the_start() {
  char* path = nullptr;
  if (jvmti->GetSystemProperty("search", &path) != JVMTI_ERROR_NONE) return;
  const std::string folder = take(path);
  for (const jvmtiError error : {jvmti->SetSystemProperty("colour", "green"), jvmti->SetSystemProperty("absent", "x"),
                                 jvmti->SetSystemProperty("java.vm.name", "x"),
                                 jvmti->AddToBootstrapClassLoaderSearch((folder + "/boot").c_str()),
                                 jvmti->AddToSystemClassLoaderSearch((folder + "/classes").c_str())}) {
    print_phase(name_of(error).c_str());
  }
}

jvmtiCapabilities capabilities_for(const std::string& option) {
  jvmtiCapabilities can{};
  if (option == "attached") return can;
  can.can_generate_monitor_events = can.can_get_monitor_info = can.can_get_owned_monitor_info = 1;
  can.can_get_current_contended_monitor = can.can_get_owned_monitor_stack_depth_info = can.can_suspend = 1;
  can.can_support_virtual_threads = can.can_maintain_original_method_order = can.can_get_line_numbers = 1;
  can.can_get_source_file_name = can.can_get_bytecodes = can.can_get_synthetic_attribute = can.can_tag_objects = 1;
  can.can_generate_object_free_events = can.can_generate_garbage_collection_events = 1;
  can.can_generate_compiled_method_load_events = can.can_generate_native_method_bind_events = 1;
  can.can_generate_resource_exhaustion_heap_events = can.can_generate_resource_exhaustion_threads_events = 1;
  if (option == "allocation")
    can.can_generate_vm_object_alloc_events = can.can_generate_sampled_object_alloc_events = 1;
  // HotSpot gives these later only if some agent took them as it loaded.
  if (option == "late" && !is_godwit()) add_code_capabilities(can);
  if (option != "code" && option != "debug") return can;
  add_code_capabilities(can);
  can.can_generate_frame_pop_events = 1;
  if (option != "debug") return can;
  can.can_generate_breakpoint_events = can.can_generate_single_step_events = can.can_access_local_variables = 1;
  can.can_signal_thread = can.can_get_constant_pool = can.can_get_source_debug_extension = 1;
  can.can_get_thread_cpu_time = can.can_get_current_thread_cpu_time = 1;
  return can;
}

jint start(JavaVM* vm, const char* option) {
  constexpr jint kRefusal = 5;
  if (option != nullptr && std::strcmp(option, "refuse") == 0) return kRefusal;
  java_vm = vm;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION) != JNI_OK) return JNI_ERR;
  const jvmtiCapabilities capabilities = capabilities_for(option == nullptr ? "" : option);
  if (jvmti->AddCapabilities(&capabilities) != JVMTI_ERROR_NONE) return JNI_ERR;
  jvmtiEventCallbacks callbacks{};
  add_life_callbacks(callbacks);
  add_monitor_callbacks(callbacks);
  add_code_callbacks(callbacks);
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  for (const jvmtiEvent event : {JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH}) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
  change_the_start();
  jint count = 0;
  jthread* threads = nullptr;
  print_phase(("Loaded, threads: " + name_of(jvmti->GetAllThreads(&count, &threads))).c_str());
  return JNI_OK;
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* option, void*) { return start(vm, option); }
extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* option, void*) { return start(vm, option); }
extern "C" JNIEXPORT void JNICALL Agent_OnUnload(JavaVM*) { print_phase("Unloaded"); }

AGENT_METHOD(jint, enable)(JNIEnv* jni, jclass type, jboolean on, jint event, jthread thread) {
  if (agent_class == nullptr) agent_class = static_cast<jclass>(jni->NewGlobalRef(type));
  return jvmti->SetEventNotificationMode(on != 0 ? JVMTI_ENABLE : JVMTI_DISABLE, static_cast<jvmtiEvent>(event),
                                         thread);
}

AGENT_METHOD(jint, addCodeCapabilities)(JNIEnv*, jclass) {
  jvmtiCapabilities can{};
  add_code_capabilities(can);
  return jvmti->AddCapabilities(&can);
}

AGENT_METHOD(jstring, takeTrace)(JNIEnv* jni, jclass) {
  const std::scoped_lock locked(trace_lock);
  jstring text = to_java(jni, trace);
  trace.clear();
  return text;
}

AGENT_METHOD(void, note)(JNIEnv* jni, jclass, jstring line) { note(text_of(jni, line)); }
AGENT_METHOD(jlong, count)(JNIEnv*, jclass, jint event) { return counted[event]; }

/// JNI allows these two with an exception pending only in part, but libraries do it.
AGENT_METHOD(void, enterWhileThrowing)(JNIEnv* jni, jclass, jobject lock, jthrowable exception) {
  jni->Throw(exception);
  jni->MonitorEnter(lock);
  jni->MonitorExit(lock);
}

extern "C" JNIEXPORT jobject JNICALL Java_TracedCode_echo(JNIEnv*, jclass, jobject value) { return value; }
extern "C" JNIEXPORT void JNICALL Java_TracedCode_raise(JNIEnv* jni, jclass, jthrowable error) { jni->Throw(error); }

}  // namespace agent

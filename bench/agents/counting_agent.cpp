// Takes a profiler's capabilities. With the option "on" it counts the entries and exits of methods; else it idles.
#include <jvmti.h>

#include <atomic>
#include <string_view>

namespace {

/// Not exact if several threads run, and not meant to be: a locked add would cost as much as the event.
std::atomic<jlong> events = 0;

void count() { events.store(events.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* option, void*) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION) != JNI_OK) return JNI_ERR;
  jvmtiCapabilities can{};
  can.can_generate_method_entry_events = can.can_generate_method_exit_events = can.can_generate_monitor_events = 1;
  can.can_generate_garbage_collection_events = can.can_generate_compiled_method_load_events = 1;
  can.can_generate_sampled_object_alloc_events = can.can_get_line_numbers = can.can_tag_objects = 1;
  if (jvmti->AddCapabilities(&can) != JVMTI_ERROR_NONE) return JNI_ERR;

  jvmtiEventCallbacks callbacks{};
  callbacks.MethodEntry = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID) { count(); };
  callbacks.MethodExit = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID, jboolean, jvalue) { count(); };
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  if (option != nullptr && std::string_view(option) == "on") {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_METHOD_ENTRY, nullptr);
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_METHOD_EXIT, nullptr);
  }
  return JNI_OK;
}

extern "C" JNIEXPORT jlong JNICALL Java_agents_SmallCalls_events(JNIEnv*, jclass) { return events; }

// A lock-contention profiler in one file, to copy. It uses only standard JVMTI, so it runs on other JVMs too.
//
//    build/godwit -agentpath:build/libcontention.so <program>
//
// At exit it lists where threads waited longest to enter a monitor.
#include <jvmti.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace {

struct Cost {
  jlong nanos = 0;
  jlong entries = 0;
};

std::mutex& costs_lock = *new std::mutex;
std::map<std::string, Cost>& costs = *new std::map<std::string, Cost>;

std::string take(jvmtiEnv* jvmti, char* text) {
  std::string copy = text == nullptr ? "?" : text;
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

std::string signature_of(jvmtiEnv* jvmti, jclass type) {
  char* signature = nullptr;
  jvmti->GetClassSignature(type, &signature, nullptr);
  return take(jvmti, signature);
}

std::string current_method(jvmtiEnv* jvmti) {
  jmethodID method = nullptr;
  jlocation location = 0;
  if (jvmti->GetFrameLocation(nullptr, 0, &method, &location) != JVMTI_ERROR_NONE) return "native code";
  jclass holder = nullptr;
  char* name = nullptr;
  jvmti->GetMethodDeclaringClass(method, &holder);
  jvmti->GetMethodName(method, &name, nullptr, nullptr);
  return signature_of(jvmti, holder) + take(jvmti, name);
}

jlong now(jvmtiEnv* jvmti) {
  jlong nanos = 0;
  jvmti->GetTime(&nanos);
  return nanos;
}

// The start is kept in JVMTI's storage and not in a thread_local, since a virtual thread may wake on another carrier.
void on_contended(jvmtiEnv* jvmti, JNIEnv*, jthread thread, jobject) {
  jvmti->SetThreadLocalStorage(thread, reinterpret_cast<void*>(now(jvmti)));  // NOLINT(performance-no-int-to-ptr)
}

void on_entered(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jobject monitor) {
  void* start = nullptr;
  if (jvmti->GetThreadLocalStorage(thread, &start) != JVMTI_ERROR_NONE || start == nullptr) return;
  const jlong waited = now(jvmti) - reinterpret_cast<std::intptr_t>(start);
  const std::string place = signature_of(jvmti, jni->GetObjectClass(monitor)) + "  in " + current_method(jvmti);
  const std::scoped_lock locked(costs_lock);
  costs[place].nanos += waited;
  ++costs[place].entries;
}

void report(jvmtiEnv*, JNIEnv*) {
  const std::scoped_lock locked(costs_lock);
  std::vector<std::pair<std::string, Cost>> rows(costs.begin(), costs.end());
  std::ranges::sort(rows, [](const auto& a, const auto& b) { return a.second.nanos > b.second.nanos; });
  rows.resize(std::min<std::size_t>(rows.size(), 20));
  static_cast<void>(std::fputs("   waited ms    entries  monitor\n", stderr));
  for (const auto& [place, cost] : rows) {
    const double millis = static_cast<double>(cost.nanos) / 1e6;
    static_cast<void>(std::fprintf(stderr, "%12.3f %10ld  %s\n", millis, cost.entries, place.c_str()));
  }
}

}  // namespace

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*options*/, void*) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_21) != JNI_OK) return JNI_ERR;

  jvmtiCapabilities capabilities{};
  capabilities.can_generate_monitor_events = 1;
  if (jvmti->AddCapabilities(&capabilities) != JVMTI_ERROR_NONE) return JNI_ERR;

  jvmtiEventCallbacks callbacks{};
  callbacks.MonitorContendedEnter = on_contended;
  callbacks.MonitorContendedEntered = on_entered;
  callbacks.VMDeath = report;
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  for (const jvmtiEvent event :
       {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, JVMTI_EVENT_VM_DEATH}) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
  return JNI_OK;
}

extern "C" JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* reserved) {
  return Agent_OnLoad(vm, options, reserved);
}

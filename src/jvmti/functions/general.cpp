// Memory, the environment itself, properties, timers and extensions.
#include <cstdlib>

#include "base/options.h"
#include "base/process.h"
#include "classlib/dumps/thread_reports.h"
#include "classlib/jni/functions.h"
#include "jvmti/call.h"
#include "jvmti/events/events.h"
#include "jvmti/thread_control.h"

namespace godwit::jvmti {
namespace {

void allocate(Call& call, jlong size, unsigned char*& memory) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  memory = call.allocate<unsigned char>(size).data();
}

void deallocate(Call&, unsigned char* memory) { std::free(memory); }

void get_phase(Call& call, jvmtiPhase& phase) {
  constexpr std::array kPhases{JVMTI_PHASE_ONLOAD, JVMTI_PHASE_PRIMORDIAL, JVMTI_PHASE_START,
                               JVMTI_PHASE_START,  JVMTI_PHASE_LIVE,       JVMTI_PHASE_DEAD};
  phase = kPhases[static_cast<std::size_t>(call.env.phase())];
}

void dispose(Call& call) {
  Env& env = call.env;
  env.is_disposed = true;
  env.capabilities = set_of(Capability::kNone);
  env.enabled_everywhere = 0;
  {
    const Locked locked(settings_lock);
    env.threads.clear();
    env.breakpoints.clear();
    env.watches.clear();
  }
  if (vm_phase == Phase::kOnLoad || vm_phase == Phase::kDead) return;
  env.tags.clear();
  update_listeners();
  update_stepping(std::nullopt);
}

void get_storage(Call& call, void*& data) { data = const_cast<void*>(call.env.storage.load()); }
void set_storage(Call& call, const void* data) { call.env.storage = data; }
void get_version(Call&, jint& version) { version = JVMTI_VERSION; }
void get_location_format(Call&, jvmtiJlocationFormat& format) { format = JVMTI_JLOCATION_JVMBCI; }
void get_processors(Call&, jint& count) { count = static_cast<jint>(options().processors); }

// clang-format off
#define GW_ERRORS(X)                                                                                                   \
  X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED) X(THREAD_SUSPENDED)    \
  X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED) X(INVALID_METHODID) X(INVALID_LOCATION) \
  X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES) X(OPAQUE_FRAME) X(TYPE_MISMATCH) X(INVALID_SLOT) X(DUPLICATE) \
  X(NOT_FOUND) X(INVALID_MONITOR) X(NOT_MONITOR_OWNER) X(INTERRUPT) X(INVALID_CLASS_FORMAT)                            \
  X(CIRCULAR_CLASS_DEFINITION) X(FAILS_VERIFICATION) X(UNSUPPORTED_REDEFINITION_METHOD_ADDED)                          \
  X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) X(INVALID_TYPESTATE) X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED)        \
  X(UNSUPPORTED_REDEFINITION_METHOD_DELETED) X(UNSUPPORTED_VERSION) X(NAMES_DONT_MATCH)                                \
  X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED)             \
  X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) X(UNSUPPORTED_OPERATION) X(UNMODIFIABLE_CLASS)                   \
  X(UNMODIFIABLE_MODULE) X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) X(ABSENT_INFORMATION)             \
  X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY)              \
  X(ACCESS_DENIED) X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD) X(INVALID_ENVIRONMENT)
// clang-format on

const char* name_of(int error) {
  switch (error) {
#define GW_ERROR_CASE(name) \
  case JVMTI_ERROR_##name: return "JVMTI_ERROR_" #name;
    GW_ERRORS(GW_ERROR_CASE)
#undef GW_ERROR_CASE
    default: fail(JVMTI_ERROR_ILLEGAL_ARGUMENT);
  }
}

void get_error_name(Call& call, jvmtiError error, char*& name) { name = call.copy(name_of(error)); }

void set_verbose(Call&, jvmtiVerboseFlag flag, jboolean value) {
  require(flag == JVMTI_VERBOSE_OTHER || flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS ||
              flag == JVMTI_VERBOSE_JNI,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  if (flag == JVMTI_VERBOSE_CLASS) logs_classes = value != JNI_FALSE;
  if (flag == JVMTI_VERBOSE_GC) logs_collections = value != JNI_FALSE;
}

// The properties with which the VM starts. Of two with one name, the later counts.

std::string* find_property(std::string_view name) {
  std::string* found = nullptr;
  for (auto& [key, value] : chosen_options.properties) {
    if (key == name) found = &value;
  }
  return found;
}

void get_properties(Call& call, jint& count, char**& names) {
  std::set<std::string_view> keys;
  for (const auto& [key, value] : options().properties) keys.insert(key);
  char** name = call.give_array(keys.size(), count, names).data();
  for (const std::string_view key : keys) *name++ = call.copy(key);
}

void get_property(Call& call, std::string_view name, char*& value) {
  require(find_property(name) != nullptr, JVMTI_ERROR_NOT_AVAILABLE);
  value = call.copy(*find_property(name));
}

void set_property(Call&, std::string_view name, const char* value) {
  std::string* property = find_property(name);
  require(property != nullptr && !name.starts_with("java.vm."), JVMTI_ERROR_NOT_AVAILABLE);
  if (value != nullptr) *property = value;
}

// Timers.

template <jvmtiTimerKind kKind>
void get_timer_info(Call&, jvmtiTimerInfo& info) {
  info = {};
  info.max_value = -1;
  info.kind = kKind;
}

void get_time(Call&, jlong& nanos) { nanos = monotonic_now(); }

void get_own_cpu_time(Call&, jlong& nanos) {
  require(vm::Thread::current().virtual_thread_id == 0, JVMTI_ERROR_UNSUPPORTED_OPERATION);
  nanos = read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void get_cpu_time(Call&, LiveThread thread, jlong& nanos) {
  require(!thread.is_virtual(), JVMTI_ERROR_UNSUPPORTED_OPERATION);
  visit_thread(thread,
               [&](ThreadView& view) { nanos = view.thread == nullptr ? 0 : classlib::cpu_time_of(*view.thread); });
}

// JNI's table is one for all threads, and is changed in place.

void get_jni_table(Call& call, jniNativeInterface*& table) {
  table = call.allocate<jniNativeInterface>(1).data();
  *table = classlib::function_table();
}

void set_jni_table(Call&, const jniNativeInterface& table) {
  constexpr std::size_t kEntries = sizeof(table) / sizeof(void*);
  auto* entries = reinterpret_cast<void**>(&classlib::function_table());
  for (std::size_t i = 0; i < kEntries; ++i)
    std::atomic_ref<void*>{entries[i]} = reinterpret_cast<void* const*>(&table)[i];
}

// There are no extensions.

template <typename Info>
void get_extensions(Call& call, jint& count, Info*& extensions) {
  call.give_array(0, count, extensions);
}

void set_extension_callback(Call&, jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  fail(JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

}  // namespace

void add_general_functions(FunctionTable& table) {
  using enum When;
  bind<allocate, kAnywhere>(table.Allocate);
  bind<deallocate, kAnywhere>(table.Deallocate);
  bind<get_phase, kAnywhere>(table.GetPhase);
  bind<dispose, kAlways>(table.DisposeEnvironment);
  bind<get_storage, kAnywhere>(table.GetEnvironmentLocalStorage);
  bind<set_storage, kAnywhere>(table.SetEnvironmentLocalStorage);
  bind<get_version, kAnywhere>(table.GetVersionNumber);
  bind<get_location_format, kAnywhere>(table.GetJLocationFormat);
  bind<get_processors, kAnywhere>(table.GetAvailableProcessors);
  bind<get_error_name, kAnywhere>(table.GetErrorName);
  bind<set_verbose, kAnywhere>(table.SetVerboseFlag);

  bind<get_properties, kOnLoadOrLive>(table.GetSystemProperties);
  bind<get_property, kOnLoadOrLive>(table.GetSystemProperty);
  bind<set_property, kOnLoad>(table.SetSystemProperty);

  constexpr auto kCpuTimer = get_timer_info<JVMTI_TIMER_TOTAL_CPU>;
  bind<get_timer_info<JVMTI_TIMER_ELAPSED>, kAnywhere>(table.GetTimerInfo);
  bind<get_time, kAnywhere>(table.GetTime);
  bind<kCpuTimer, kStarted, Capability::kCurrentThreadCpuTime>(table.GetCurrentThreadCpuTimerInfo);
  bind<get_own_cpu_time, kStarted, Capability::kCurrentThreadCpuTime>(table.GetCurrentThreadCpuTime);
  bind<kCpuTimer, kLive, Capability::kThreadCpuTime>(table.GetThreadCpuTimerInfo);
  bind<get_cpu_time, kLive, Capability::kThreadCpuTime>(table.GetThreadCpuTime);

  bind<get_jni_table, kStarted>(table.GetJNIFunctionTable);
  bind<set_jni_table, kStarted>(table.SetJNIFunctionTable);
  bind<get_extensions<jvmtiExtensionFunctionInfo>, kOnLoadOrLive>(table.GetExtensionFunctions);
  bind<get_extensions<jvmtiExtensionEventInfo>, kOnLoadOrLive>(table.GetExtensionEvents);
  bind<set_extension_callback, kOnLoadOrLive>(table.SetExtensionEventCallback);
}

}  // namespace godwit::jvmti

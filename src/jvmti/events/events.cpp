#include "jvmti/events/events.h"

#include "jvmti/call.h"
#include "jvmti/events/background.h"
#include "jvmti/events/instruments.h"
#include "jvmti/thread_control.h"
#include "vm/threads/java_thread.h"

namespace godwit::jvmti {
namespace {

/// These cannot be turned on for one thread.
constexpr Events kGlobalEvents =
    events_of(JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_START, JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_THREAD_START,
              JVMTI_EVENT_VIRTUAL_THREAD_START, JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD,
              JVMTI_EVENT_DYNAMIC_CODE_GENERATED, JVMTI_EVENT_DATA_DUMP_REQUEST);

/// Nothing for a number that is no event's.
std::optional<Capability> capability_for(int event) {
  using enum Capability;
  switch (event) {
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return kExceptionEvents;
    case JVMTI_EVENT_SINGLE_STEP: return kSingleStepEvents;
    case JVMTI_EVENT_FRAME_POP: return kFramePopEvents;
    case JVMTI_EVENT_BREAKPOINT: return kBreakpointEvents;
    case JVMTI_EVENT_FIELD_ACCESS: return kFieldAccessEvents;
    case JVMTI_EVENT_FIELD_MODIFICATION: return kFieldModificationEvents;
    case JVMTI_EVENT_METHOD_ENTRY: return kMethodEntryEvents;
    case JVMTI_EVENT_METHOD_EXIT: return kMethodExitEvents;
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return kNativeMethodBindEvents;
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return kCompiledMethodEvents;
    case JVMTI_EVENT_MONITOR_WAIT:
    case JVMTI_EVENT_MONITOR_WAITED:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTER:
    case JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return kMonitorEvents;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return kCollectionEvents;
    case JVMTI_EVENT_OBJECT_FREE: return kObjectFreeEvents;
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return kVmObjectAllocEvents;
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return kSampledObjectAllocEvents;
    case JVMTI_EVENT_VIRTUAL_THREAD_START:
    case JVMTI_EVENT_VIRTUAL_THREAD_END: return kVirtualThreads;
    case JVMTI_EVENT_RESOURCE_EXHAUSTED:
    case JVMTI_EVENT_DYNAMIC_CODE_GENERATED:
    case JVMTI_EVENT_DATA_DUMP_REQUEST: return kNone;
    default: break;
  }
  const bool is_basic = event >= JVMTI_EVENT_VM_INIT && event <= JVMTI_EVENT_VM_START;
  return is_basic ? std::optional(kNone) : std::nullopt;
}

/// Those for which it has a callback, and still has the capability.
Events possible_events(const Env& env) {
  Events events = 0;
  for (int index = 0; index < kEventCount; ++index) {
    const std::optional<Capability> needed = capability_for(JVMTI_MIN_EVENT_TYPE_VAL + index);
    if (needed && env.can(*needed) && env.callbacks[index] != nullptr) events |= set_of(index);
  }
  return events;
}

void set_callbacks(Call& call, const jvmtiEventCallbacks* callbacks, jint size) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const int count = callbacks == nullptr ? 0 : size / static_cast<int>(sizeof(void*));
  for (int index = 0; index < kEventCount; ++index) {
    call.env.callbacks[index] = index < count ? reinterpret_cast<void* const*>(callbacks)[index] : nullptr;
  }
  update_listeners();
}

void set_mode(Call& call, jvmtiEventMode mode, jvmtiEvent event, jthread reference) {
  require(reference == nullptr || vm_phase != Phase::kOnLoad, JVMTI_ERROR_INVALID_THREAD);
  const std::optional<JavaThread> thread =
      reference == nullptr ? std::nullopt : std::optional<JavaThread>(LiveThread(reference));
  const std::optional<Capability> needed = capability_for(event);
  require(needed.has_value(), JVMTI_ERROR_INVALID_EVENT_TYPE);
  require(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(!thread || (kGlobalEvents & events_of(event)) == 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(mode == JVMTI_DISABLE || call.env.can(*needed), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  if (event == JVMTI_EVENT_OBJECT_FREE && mode == JVMTI_DISABLE) report_freed_objects(call.env);

  const auto changed = [&](Events old) {
    return mode == JVMTI_ENABLE ? old | events_of(event) : old & ~events_of(event);
  };
  {
    const Locked locked(settings_lock);
    if (thread) {
      Events& enabled = call.env.threads[thread->id()].enabled;
      enabled = changed(enabled);
    } else {
      call.env.enabled_everywhere = changed(call.env.enabled_everywhere);
    }
  }
  update_listeners();
  if ((events_of(event) & kSteppingEvents) != 0) update_stepping(thread);
}

jvmtiError set_mode_from_c(jvmtiEnv* env, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...) {
  return Invocation<set_mode>::from_c<When::kOnLoadOrLive, Capability::kNone>(env, mode, event, thread);
}

void generate_events(Call& call, jvmtiEvent event) {
  if (event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED) return report_generated_code(call.env);
  require(event == JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  require(call.env.can(Capability::kCompiledMethodEvents), JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
  report_compiled_methods(call.env);
}

}  // namespace

void update_listeners() {
  bool rearms = false;
  {
    const Locked locked(settings_lock);
    Events everywhere = 0;
    Events in_threads = 0;
    for (Env* env = Env::first(); env != nullptr; env = env->next) {
      Events enabled = 0;
      for (const auto& [id, settings] : env->threads) enabled |= settings.enabled;
      env->enabled_in_some_thread = enabled;
      in_threads |= enabled & possible_events(*env);
      everywhere |= env->enabled_everywhere & possible_events(*env);
    }
    wanted_events = everywhere | in_threads;
    listen_for(wanted_events);
    rearms = arm_probes_for(everywhere, in_threads);
  }
  if (rearms) rearm_probes();
}

void forget_current_thread() {
  const ThreadId id = current_thread_id();
  bool had_events = false;
  {
    const Locked locked(settings_lock);
    for (Env* env = Env::first(); env != nullptr; env = env->next) {
      const auto found = env->threads.find(id);
      if (found == env->threads.end()) continue;
      had_events = had_events || found->second.enabled != 0;
      env->threads.erase(found);
    }
  }
  if (had_events) update_listeners();
}

ThreadId current_thread_id() {
  vm::Object* thread = vm::Thread::current().current_thread;
  return thread == nullptr ? 0 : vm::known::thread_id.get(thread);
}

bool is_enabled_in_thread(Env& env, jvmtiEvent event, ThreadId thread) {
  const Locked locked(settings_lock);
  const auto found = env.threads.find(thread);
  return found != env.threads.end() && (found->second.enabled & events_of(event)) != 0;
}

void add_event_functions(FunctionTable& table) {
  bind<set_callbacks, When::kOnLoadOrLive>(table.SetEventCallbacks);
  table.SetEventNotificationMode = set_mode_from_c;
  bind<generate_events>(table.GenerateEvents);
}

}  // namespace godwit::jvmti

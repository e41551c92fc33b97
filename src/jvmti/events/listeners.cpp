// From what the VM publishes to what agents are told.
#include <cstdlib>

#include "classlib/jni/entry.h"
#include "classlib/jni/libraries.h"
#include "jvmti/events/allocations.h"
#include "jvmti/events/background.h"
#include "jvmti/events/events.h"
#include "jvmti/events/instruments.h"
#include "jvmti/thread_control.h"
#include "vm/classes/loader.h"
#include "vm/classes/module.h"
#include "vm/classfile/descriptor.h"
#include "vm/events.h"
#include "vm/objects/heap_exhausted.h"
#include "vm/objects/known.h"
#include "vm/threads/thread_events.h"

namespace godwit::jvmti {
namespace {

constinit vm::KnownMethod let_module_read_agents{"jdk/internal/module/Modules", "transformedByAgent",
                                                 "(Ljava/lang/Module;)V"};

// Threads.

void on_thread_started(const vm::ThreadStarted& /*event*/) {
  take_up_control_state();
  post<jvmtiEventThreadStart>(JVMTI_EVENT_THREAD_START, kJni, kThread);
}

void on_thread_ending(const vm::ThreadEnding& /*event*/) {
  post<jvmtiEventThreadEnd>(JVMTI_EVENT_THREAD_END, kJni, kThread);
  forget_allocations();
  forget_current_thread();
  drop_control_state();
}

void on_virtual_thread_started(const vm::VirtualThreadStarted& /*event*/) {
  post<jvmtiEventVirtualThreadStart>(JVMTI_EVENT_VIRTUAL_THREAD_START, kJni, kThread);
}

void on_virtual_thread_ending(const vm::VirtualThreadEnding& /*event*/) {
  post<jvmtiEventVirtualThreadEnd>(JVMTI_EVENT_VIRTUAL_THREAD_END, kJni, kThread);
  forget_current_thread();
  drop_control_state();
}

// Classes.

void on_class_bytes(const vm::ClassBytesRead& read) { transform(read, nullptr, false); }

void on_class_defined(const vm::ClassDefined& event) {
  if (vm_phase < Phase::kEarlyStart) return;
  event.type->hold();
  post<jvmtiEventClassLoad>(JVMTI_EVENT_CLASS_LOAD, kJni, kThread, event.type);
}

void on_class_linked(const vm::ClassLinked& event) {
  if (event.type->file != nullptr) post<jvmtiEventClassPrepare>(JVMTI_EVENT_CLASS_PREPARE, kJni, kThread, event.type);
}

void on_freeing(const vm::FreeingMetadata& freeing) {
  note_freed_code(freeing.code);
  const Locked locked(settings_lock);
  for (Env* env = Env::first(); env != nullptr; env = env->next) {
    const auto is_dead = [](const auto& entry) { return entry.first->holder->is_dead(); };
    std::erase_if(env->breakpoints, is_dead);
    std::erase_if(env->watches, is_dead);
  }
}

/// Returns whether the agent changed the bytes.
bool transform_in(Env& env, const vm::ClassBytesRead& read, vm::Class* redefined) {
  const bool is_early = env.phase() == Phase::kPrimordial;
  if (is_early && !(env.can(Capability::kEarlyClassHookEvents) && env.can(Capability::kAllClassHookEvents)))
    return false;
  if (!listens(env, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) return false;
  const std::string name(read.name);
  jint size = 0;
  unsigned char* bytes = nullptr;
  call_back<jvmtiEventClassFileLoadHook>(
      env, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, is_early ? nullptr : classlib::current_env(), redefined,
      vm::Handle(read.loader->object()), name.empty() ? nullptr : name.c_str(), read.protection_domain,
      static_cast<jint>(read.bytes.size()), read.bytes.data(), &size, &bytes);
  if (bytes == nullptr) return false;
  read.bytes = read.arena.copy(vm::Bytes(bytes, std::max(size, 0)));
  std::free(bytes);
  return true;
}

// Monitors.

void on_contended(const vm::MonitorContended& event) {
  post<jvmtiEventMonitorContendedEnter, IfThrown::kLeavePending>(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, kJni, kThread,
                                                                 event.object);
}

void on_entered(const vm::ContendedMonitorEntered& event) {
  post<jvmtiEventMonitorContendedEntered, IfThrown::kLeavePending>(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, kJni, kThread,
                                                                   event.object);
}

void on_wait(const vm::MonitorWaitBeginning& event) {
  post<jvmtiEventMonitorWait, IfThrown::kLeavePending>(JVMTI_EVENT_MONITOR_WAIT, kJni, kThread, event.object,
                                                       event.timeout_millis);
}

void on_woken(const vm::MonitorWaitWoken& event) {
  post<jvmtiEventMonitorWaited, IfThrown::kLeavePending>(JVMTI_EVENT_MONITOR_WAITED, kJni, kThread, event.object,
                                                         static_cast<jboolean>(event.timed_out));
}

// The rest.

void on_binding(const classlib::NativeMethodBinding& binding) {
  for_each_env([&](Env& env) {
    if (!listens(env, JVMTI_EVENT_NATIVE_METHOD_BIND)) return;
    const bool is_early = env.phase() == Phase::kPrimordial;
    call_back<jvmtiEventNativeMethodBind>(env, JVMTI_EVENT_NATIVE_METHOD_BIND,
                                          is_early ? nullptr : classlib::current_env(),
                                          vm::Handle(is_early ? nullptr : vm::Thread::current().current_thread),
                                          binding.method, binding.function, &binding.function);
  });
}

void on_compiled(const vm::MethodCompiled& /*event*/) { wake_background_thread(); }

void on_dump_request(const vm::DumpRequested& /*event*/) {
  post<jvmtiEventDataDumpRequest>(JVMTI_EVENT_DATA_DUMP_REQUEST);
}

void report_exhaustion(jint resource, std::string_view message) {
  static thread_local bool is_reporting = false;  // The callback may run out of it too.
  if (std::exchange(is_reporting, true)) return;
  const std::string text(message);
  post<jvmtiEventResourceExhausted>(JVMTI_EVENT_RESOURCE_EXHAUSTED, kJni, JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR | resource,
                                    nullptr, text.c_str());
  is_reporting = false;
}

void on_full_heap(const vm::HeapExhausted& event) {
  report_exhaustion(event.message == vm::kHeapSpaceMessage ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP : 0, event.message);
}

void on_no_thread(const vm::ThreadsExhausted& event) {
  report_exhaustion(JVMTI_RESOURCE_EXHAUSTED_THREADS, event.message);
}

void on_pause(const vm::CollectorPausing& pause) {
  post_from_collector<jvmtiEventGarbageCollectionStart>(pause.begins ? JVMTI_EVENT_GARBAGE_COLLECTION_START
                                                                     : JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

Events subscribed_events = 0;

template <typename Event, typename... Causes>
void follow(Events wanted, void (*listener)(const Event&), Causes... causes) {
  const bool is_needed = (wanted & events_of(causes...)) != 0;
  if (is_needed == ((subscribed_events & events_of(causes...)) != 0)) return;
  is_needed ? Channel<Event>::subscribe(listener) : Channel<Event>::unsubscribe(listener);
}

}  // namespace

void listen_for_good() {
  Channel<vm::ThreadStarted>::subscribe(on_thread_started);
  Channel<vm::ThreadEnding>::subscribe(on_thread_ending);
  Channel<vm::VirtualThreadEnding>::subscribe(on_virtual_thread_ending);
  Channel<vm::FreeingMetadata>::subscribe(on_freeing);
}

void listen_for(Events events) {
  follow(events, on_virtual_thread_started, JVMTI_EVENT_VIRTUAL_THREAD_START);
  follow(events, on_class_bytes, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
  follow(events, on_class_defined, JVMTI_EVENT_CLASS_LOAD);
  follow(events, on_class_linked, JVMTI_EVENT_CLASS_PREPARE);
  follow(events, report_exception, JVMTI_EVENT_EXCEPTION);
  follow(events, on_contended, JVMTI_EVENT_MONITOR_CONTENDED_ENTER);
  follow(events, on_entered, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED);
  follow(events, on_wait, JVMTI_EVENT_MONITOR_WAIT);
  follow(events, on_woken, JVMTI_EVENT_MONITOR_WAITED);
  follow(events, note_vm_allocation, JVMTI_EVENT_VM_OBJECT_ALLOC);
  follow(events, consider_sample, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
  follow(events, report_allocations, JVMTI_EVENT_VM_OBJECT_ALLOC, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
  follow(events, on_binding, JVMTI_EVENT_NATIVE_METHOD_BIND);
  follow(events, on_compiled, JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD);
  follow(events, on_dump_request, JVMTI_EVENT_DATA_DUMP_REQUEST);
  follow(events, on_full_heap, JVMTI_EVENT_RESOURCE_EXHAUSTED);
  follow(events, on_no_thread, JVMTI_EVENT_RESOURCE_EXHAUSTED);
  follow(events, on_pause, JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
  subscribed_events = events;
}

// Agents that cannot retransform go first, and what they make is where a retransformation starts.
void transform(const vm::ClassBytesRead& read, vm::Class* redefined, bool is_retransformation) {
  bool is_changed = false;
  const auto run_agents = [&](bool can_retransform) {
    for_each_env([&](Env& env) {
      if (env.can(Capability::kRetransformClasses) == can_retransform) is_changed |= transform_in(env, read, redefined);
    });
  };
  if (!is_retransformation) {
    run_agents(false);
    read.retransformable_bytes = read.bytes;
  }
  run_agents(true);
  if (!is_changed || vm_phase < Phase::kStart) return;

  // The new code may call the agent's own classes, which are in unnamed modules.
  const vm::Package* package = read.loader->find_package(vm::package_name_of(read.name));
  vm::Module* module = package == nullptr ? nullptr : package->module.load();
  static std::set<const vm::Module*> permanent_readers;
  if (module == nullptr || !module->is_named()) return;
  if (!read.loader->is_mortal()) {
    const Locked locked(settings_lock);
    if (!permanent_readers.insert(module).second) return;
  }
  let_module_read_agents.call(vm::Handle(module->object()));
}

}  // namespace godwit::jvmti

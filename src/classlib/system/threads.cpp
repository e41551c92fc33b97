// The natives of java.lang.Thread, and Object's for monitors.
#include <sched.h>

#include "base/hash_map.h"
#include "classlib/jni/entry.h"
#include "classlib/reflection/objects.h"
#include "classlib/reflection/stack_trace.h"
#include "classlib/system/continuations.h"
#include "classlib/system/registration.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/frames/stack_walker.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/monitors/monitors.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/virtual_thread.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::kBuiltin;
using vm::Object;
using vm::Thread;

constinit vm::KnownClass element_class{"java/lang/StackTraceElement"};

void notify(Object* object) { vm::monitor_notify(object, false); }
void notify_all(Object* object) { vm::monitor_notify(object, true); }
bool holds_lock(Object* object) { return vm::holds_monitor(vm::require_non_null(object)); }

void yield() {
  const vm::BlockedScope blocked;
  sched_yield();
}

/// Replaces Thread.setName, which tells the VM only when a thread renames itself.
void set_name(Handle thread, Handle name) {
  if (!name) vm::throw_new(vm::errors::kNullPointer, "name cannot be null");
  const vm::MonitorScope locked(thread);
  vm::known::thread_name.set(thread.get(), name.get());
  vm::refresh_identity(thread.get());
}

Address next_thread_id_address() {
  static std::int64_t next_id = 4;  // Java gives the first thread 3.
  return address_of(&next_id);
}

void set_current_thread(Object* /*carrier*/, Object* thread) { vm::set_current_thread(thread); }

void set_scoped_value_cache(Object* cache) { Thread::current().scoped_value_cache = cache; }

/// The argument of the innermost `runWith`, which each of them keeps alive for this purpose.
Object* find_scoped_value_bindings() {
  for (vm::StackWalker walker(Thread::current()); walker.next();) {
    const vm::Method& method = *walker.activation().method;
    const std::string_view holder = method.holder->name;
    if (method.name() != "runWith" || (holder != "java/lang/Thread" && holder != "java/lang/ScopedValue$Carrier"))
      continue;
    if (Object* bindings = walker.reference_in_local(1)) return bindings;
  }
  return nullptr;
}

Object* platform_threads() {
  return map_to_array(vm::known::thread_class, vm::live_java_threads(), [](Handle thread) { return thread.get(); });
}

/// By Java id.
using Traces = HashMap<std::int64_t, std::vector<vm::TraceEntry>>;

/// Fills in the traces of those threads that already have an entry.
void take_traces(Traces& traces) {
  const auto entry_for = [&](const Thread& thread) {
    const auto identity = thread.identity();
    return identity == nullptr ? traces.end() : traces.find(identity->java_id);
  };
  vm::handshake_some([&](Thread& thread) { return entry_for(thread) != traces.end(); },
                     [&](Thread& thread) { entry_for(thread).value() = vm::trace_of(thread); });
}

/// Empty unless its frames are on a carrier. Java then tries again, or walks its continuation.
std::vector<vm::TraceEntry> trace_of_mounted(std::int64_t id) {
  std::vector<vm::TraceEntry> trace;
  vm::visit_carrier(id, [&](Thread& carrier) { trace = vm::trace_of({carrier, vm::Frame::top(carrier), nullptr}); });
  return trace;
}

Object* stack_trace_of(Object* thread) {
  const vm::ClassesHeld held;
  const std::int64_t id = vm::known::thread_id.get(thread);
  if (vm::is_virtual_thread(thread)) return make_stack_trace_elements(trace_of_mounted(id));
  Traces traces{{id, {}}};
  take_traces(traces);
  return make_stack_trace_elements(traces.at(id));
}

Object* stack_traces_of(Handle threads) {
  std::vector<std::int64_t> ids;
  for (gc::Slot& thread : threads.array()->elements<gc::Slot>()) ids.push_back(vm::known::thread_id.get(thread.load()));
  const vm::ClassesHeld held;
  Traces traces;
  for (const std::int64_t id : ids) traces.try_emplace(id);
  take_traces(traces);
  return make_array(element_class.get().array_class(), ids.size(),
                    [&](std::size_t index) { return make_stack_trace_elements(traces.at(ids[index])); });
}

}  // namespace

void register_thread_builtins() {
  register_continuation_builtins();
  register_builtins("java/lang/Object", {
                                            {"wait0", kBuiltin<vm::monitor_wait>},
                                            {"notify", kBuiltin<notify>},
                                            {"notifyAll", kBuiltin<notify_all>},
                                        });
  register_builtins("java/lang/Thread", {
                                            {"registerNatives", do_nothing},
                                            {"start0", kBuiltin<vm::start_java_thread>},
                                            {"interrupt0", kBuiltin<vm::interrupt>},
                                            {"clearInterruptEvent", do_nothing},
                                            {"sleepNanos0", kBuiltin<vm::sleep_for>},
                                            {"yield0", kBuiltin<yield>},
                                            {"holdsLock", kBuiltin<holds_lock>},
                                            {"setName", kBuiltin<set_name>},
                                            {"setPriority0", do_nothing},  // Linux lets only root raise one.
                                            {"setCurrentThread", kBuiltin<set_current_thread>},
                                            {"getNextThreadIdOffset", kBuiltin<next_thread_id_address>},
                                            {"setScopedValueCache", kBuiltin<set_scoped_value_cache>},
                                            {"findScopedValueBindings", kBuiltin<find_scoped_value_bindings>},
                                            {"ensureMaterializedForStackWalk", do_nothing},
                                            {"getThreads", kBuiltin<platform_threads>},
                                            {"getStackTrace0", kBuiltin<stack_trace_of>},
                                            {"dumpThreads", kBuiltin<stack_traces_of>},
                                        });
}

GW_EXPORT jobjectArray JVM_GetAllThreads(JNIEnv* /*env*/, jclass /*unused*/) { return enter_vm(platform_threads); }

}  // namespace godwit::classlib

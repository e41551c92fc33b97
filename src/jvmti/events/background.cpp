#include "jvmti/events/background.h"

#include <mutex>

#include "gc/events.h"
#include "jvmti/events/events.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/code/entry_points.h"
#include "vm/threads/futex.h"
#include "vm/threads/safepoint.h"

namespace godwit::jvmti {
namespace {

std::atomic<std::uint32_t> requests = 0;

/// Held while freed objects are reported, so that whoever turns the event off has had them all.
std::recursive_mutex reporting;

/// What CompiledMethodUnload says. By then the method may be gone too.
struct AnnouncedCode {
  jmethodID method;
  Address begin;
};

std::map<std::uint32_t, AnnouncedCode> announced_code GW_GUARDED_BY(settings_lock);  // By id.
std::vector<AnnouncedCode> freed_code GW_GUARDED_BY(settings_lock);

/// What CompiledMethodLoad says, copied because the code may be freed during a callback.
struct LoadedCode {
  explicit LoadedCode(const vm::CompiledCode& code)
      : method(code.body().method), held(method->holder->hold()), begin(code.begin), size(code.size) {
    for (auto [offset, position] : code.positions) {
      while (position.scope != 0) position = code.scopes[position.scope].call;
      const jlocation location = code.body().bci_of(position.op);
      if (map.empty() || map.back().location != location) map.push_back({pointer_to<void>(begin + offset), location});
    }
  }

  void report_to(Env& env) const {
    call_back<jvmtiEventCompiledMethodLoad>(env, JVMTI_EVENT_COMPILED_METHOD_LOAD, method, static_cast<jint>(size),
                                            pointer_to<void>(begin), static_cast<jint>(map.size()), map.data(),
                                            nullptr);
  }

  vm::Method* method;
  vm::Handle held;
  Address begin;
  std::uint32_t size;
  std::vector<jvmtiAddrLocationMap> map;
};

std::vector<LoadedCode> loaded_code(bool only_new) {
  std::vector<LoadedCode> found;
  vm::for_each_code([&](const vm::CompiledCode& code) {
    const Locked locked(settings_lock);
    const bool is_new =
        announced_code.try_emplace(code.id, AnnouncedCode{id_of(*code.body().method), code.begin}).second;
    if (is_new || !only_new) found.emplace_back(code);
  });
  return found;
}

std::vector<AnnouncedCode> take_freed_code() {
  const Locked locked(settings_lock);
  return std::exchange(freed_code, {});
}

void report_changed_code() {
  const Events events = events_of(JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD);
  if (!is_wanted(events) || vm_phase < Phase::kStart) return;
  const vm::HandleScope scope;
  // New code may lie where freed code was. So it is looked for first, and reported last.
  const std::vector<LoadedCode> loaded = loaded_code(true);
  for (const AnnouncedCode& code : take_freed_code()) {
    post<jvmtiEventCompiledMethodUnload>(JVMTI_EVENT_COMPILED_METHOD_UNLOAD, code.method, pointer_to<void>(code.begin));
  }
  for (const LoadedCode& code : loaded) {
    for_each_env([&](Env& env) {
      if (listens(env, JVMTI_EVENT_COMPILED_METHOD_LOAD)) code.report_to(env);
    });
  }
}

void serve() {
  for (;;) {
    const std::uint32_t seen = requests;
    report_changed_code();
    for_each_env(report_freed_objects);
    const vm::BlockedScope blocked;
    vm::futex_wait(requests, seen);
  }
}

}  // namespace

void wake_background_thread() {
  static std::atomic<bool> has_started = false;
  try {
    if (!has_started.exchange(true)) vm::start_internal_thread("Agent events", serve);
  } catch (const std::runtime_error&) {
    has_started = false;  // The events wait for the next try.
  }
  ++requests;
  vm::futex_wake_all(requests);
}

void watch_for_freed_objects() {
  static std::once_flag subscribed;
  std::call_once(subscribed, Channel<gc::CycleEnded>::subscribe,
                 [](const gc::CycleEnded&) { wake_background_thread(); });
}

void report_freed_objects(Env& env) {
  if (env.phase() != Phase::kLive) return;
  std::unique_lock locked(reporting, std::defer_lock);
  {
    const vm::BlockedScope blocked;
    locked.lock();
  }
  for (const jlong tag : env.tags.remove_dead()) {
    if (listens(env, JVMTI_EVENT_OBJECT_FREE)) call_back<jvmtiEventObjectFree>(env, JVMTI_EVENT_OBJECT_FREE, tag);
  }
}

void report_compiled_methods(Env& env) {
  if (!listens(env, JVMTI_EVENT_COMPILED_METHOD_LOAD)) return;
  report_changed_code();  // Other environments have yet to hear of it.
  for (const LoadedCode& code : loaded_code(false)) code.report_to(env);
}

void report_generated_code(Env& env) {
  if (!listens(env, JVMTI_EVENT_DYNAMIC_CODE_GENERATED)) return;
  const vm::EntryPoints& points = vm::entry_points();
  call_back<jvmtiEventDynamicCodeGenerated>(env, JVMTI_EVENT_DYNAMIC_CODE_GENERATED, "Interpreter",
                                            pointer_to<void>(points.interpreter_begin),
                                            static_cast<jint>(points.interpreter_end - points.interpreter_begin));
}

void note_freed_code(std::span<vm::CompiledCode* const> freed) {
  {
    const Locked locked(settings_lock);
    for (const vm::CompiledCode* code : freed) {
      const auto announced = announced_code.extract(code->id);
      if (announced && is_wanted(events_of(JVMTI_EVENT_COMPILED_METHOD_UNLOAD)))
        freed_code.push_back(announced.mapped());
    }
    if (freed_code.empty()) return;
  }
  wake_background_thread();
}

}  // namespace godwit::jvmti

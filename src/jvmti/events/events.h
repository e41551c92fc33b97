// Which events are on, and their delivery to agents.
//
// The VM's channels are subscribed to only while some environment wants an event that comes from them, so an agent with
// no events on costs nothing.
#pragma once

#include <optional>

#include "classlib/jni/environment.h"
#include "jvmti/env.h"
#include "vm/hooks.h"

namespace godwit::jvmti {

/// Brings subscriptions and probes in line with what environments have set. A safepoint, once the VM runs.
void update_listeners();

/// On in some environment, for some thread.
inline std::atomic<Events> wanted_events = 0;

inline bool is_wanted(Events events) { return (wanted_events.load(std::memory_order_relaxed) & events) != 0; }

/// Subscribes to the VM's channels for these events, and no others.
void listen_for(Events events);

/// Subscribes to what must be followed as long as there is any environment.
void listen_for_good();

/// Drops every environment's settings for the current thread, which is ending.
void forget_current_thread();

/// Of the virtual thread, if one is mounted. 0 if there is no java.lang.Thread.
ThreadId current_thread_id();

bool is_enabled_in_thread(Env& env, jvmtiEvent event, ThreadId thread);

/// The first phase in which the event is sent.
constexpr Phase first_phase_of(jvmtiEvent event) {
  switch (event) {
    case JVMTI_EVENT_CLASS_FILE_LOAD_HOOK:
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return Phase::kPrimordial;
    case JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_THREAD_START:
    case JVMTI_EVENT_THREAD_END:
    case JVMTI_EVENT_CLASS_LOAD:
    case JVMTI_EVENT_CLASS_PREPARE:
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return Phase::kStart;
    default: return Phase::kLive;
  }
}

/// Whether the environment wants the event now, in the current thread.
inline bool listens(Env& env, jvmtiEvent event) {
  const Phase phase = env.phase();
  if (phase < first_phase_of(event) || phase == Phase::kDead) return false;
  if ((env.enabled_everywhere.load(std::memory_order_relaxed) & events_of(event)) != 0) return true;
  return (env.enabled_in_some_thread.load(std::memory_order_relaxed) & events_of(event)) != 0 &&
         is_enabled_in_thread(env, event, current_thread_id());
}

// Arguments of a callback that stand for the thread's JNIEnv and for its java.lang.Thread.
inline constexpr struct ItsJni {
} kJni;
inline constexpr struct ItsThread {
} kThread;

/// A jvalue whose object, if it has one, is yet to become a local reference.
struct JavaValue {
  /// The word is as in vm/objects/value.h.
  JavaValue(vm::Type type, Word word)
      : bits(type == vm::Type::kRef ? 0 : word),
        object(type == vm::Type::kRef ? vm::Handle(pointer_to<vm::Object>(word)) : vm::Handle()) {}

  Word bits;
  vm::Handle object;
};

/// What becomes of an exception with which a callback returns.
enum class IfThrown : std::uint8_t { kDrop, kLeavePending };

/// The time of one callback: a frame of local references, and no pending exception.
class CallbackScope : Pinned {
 public:
  explicit CallbackScope(IfThrown if_thrown) : if_thrown_(if_thrown) {}

  ~CallbackScope() {
    if (thread_.jni_exception == nullptr || if_thrown_ == IfThrown::kDrop) thread_.jni_exception = put_aside_.get();
  }

  template <typename Callback, typename... Args>
  void call_in_native(Callback callback, Args... arguments) {
    thread_.become_safe(vm::ThreadState::kNative);
    callback(arguments...);
    thread_.become_running();
  }

  template <typename T>
  T to_c(T argument) {
    return argument;
  }
  JNIEnv* to_c(ItsJni) { return &jni_; }
  jthread to_c(ItsThread) { return classlib::Environment::push_local(thread_, thread_.current_thread); }
  jobject to_c(vm::Handle object) { return jni_.push_local(object.get()); }
  jclass to_c(vm::Class* type) {
    return type == nullptr ? nullptr : static_cast<jclass>(jni_.push_local(type->mirror()));
  }
  jmethodID to_c(vm::Method* method) { return id_of(*method); }
  jvalue to_c(JavaValue value) {
    return std::bit_cast<jvalue>(value.object ? address_of(to_c(value.object)) : value.bits);
  }

 private:
  vm::Handle take_pending() {
    return thread_.jni_exception == nullptr ? vm::Handle() : vm::Handle(std::exchange(thread_.jni_exception, nullptr));
  }

  IfThrown if_thrown_;
  vm::Thread& thread_ = vm::Thread::current();
  classlib::Environment& jni_ = classlib::Environment::of(thread_);
  classlib::Environment::MethodFrame frame_{jni_, thread_};
  vm::Handle put_aside_ = take_pending();
};

template <typename Callback>
Callback callback_of(const Env& env, jvmtiEvent event) {
  return reinterpret_cast<Callback>(env.callbacks[event - JVMTI_MIN_EVENT_TYPE_VAL].load(std::memory_order_relaxed));
}

/// Runs one environment's callback in the current thread, which is running. A safepoint.
template <typename Callback, IfThrown kIfThrown = IfThrown::kDrop, typename... Args>
void call_back(Env& env, jvmtiEvent event, Args... arguments) {
  const auto callback = callback_of<Callback>(env, event);
  if (callback == nullptr) return;
  CallbackScope scope(kIfThrown);
  scope.call_in_native(callback, &env, scope.to_c(arguments)...);
}

/// The same for every environment that listens.
template <typename Callback, IfThrown kIfThrown = IfThrown::kDrop, typename... Args>
void post(jvmtiEvent event, Args... arguments) {
  for_each_env([&](Env& env) {
    if (listens(env, event)) call_back<Callback, kIfThrown>(env, event, arguments...);
  });
}

/// The same in a thread of the collector's, which has no JNIEnv and no state to change.
template <typename Callback, typename... Args>
void post_from_collector(jvmtiEvent event, Args... arguments) {
  for_each_env([&](Env& env) {
    const auto callback = callback_of<Callback>(env, event);
    const bool is_enabled = (env.enabled_everywhere & events_of(event)) != 0 && env.phase() == Phase::kLive;
    if (is_enabled && callback != nullptr) callback(&env, arguments...);
  });
}

/// Posts ClassFileLoadHook. `redefined` is null for a new class.
void transform(const vm::ClassBytesRead& read, vm::Class* redefined, bool is_retransformation);

}  // namespace godwit::jvmti

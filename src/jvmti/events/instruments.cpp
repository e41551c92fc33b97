#include "jvmti/events/instruments.h"

#include <algorithm>

#include "jvmti/events/events.h"
#include "jvmti/functions/classes.h"
#include "jvmti/thread_control.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/code/builtins.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/probes/probe.h"

namespace godwit::jvmti {
namespace {

using vm::Arming;
using vm::Bytecode;
using vm::Handle;
using vm::Method;
using vm::Probe;
using vm::ProbePoint;
using vm::Type;

constexpr Events kEntry = events_of(JVMTI_EVENT_METHOD_ENTRY);
constexpr Events kExit = events_of(JVMTI_EVENT_METHOD_EXIT);
constexpr Events kExceptions = events_of(JVMTI_EVENT_EXCEPTION, JVMTI_EVENT_EXCEPTION_CATCH);
constexpr Events kAtChosenPlaces =
    events_of(JVMTI_EVENT_BREAKPOINT, JVMTI_EVENT_FIELD_ACCESS, JVMTI_EVENT_FIELD_MODIFICATION);

std::atomic<Events> armed_events = 0;

/// The identity hash of the exception that this thread has reported and not yet caught, or 0.
thread_local std::int32_t reported_exception = 0;

bool is_armed(Events events) { return (armed_events & events) != 0; }

constexpr Arming armed_if(bool condition) { return condition ? Arming::kArmed : Arming::kDormant; }

/// While a carrier mounts or unmounts a virtual thread, the current thread is not the one whose frames are running.
bool is_between_threads() {
  const vm::Thread& self = vm::Thread::current();
  return self.virtual_thread_id.load(std::memory_order_relaxed) != 0 && vm::find_virtual_continuation(self) == nullptr;
}

jlocation location_of(const Probe& probe) { return probe.instruction.bci; }

/// A redefinition may put an obsolete copy in a frame's method's place.
bool is_version_of(const Method& method, const Method& other) {
  return method.holder == other.holder && method.name() == other.name() && method.descriptor() == other.descriptor();
}

// Methods.

struct SoleListener {
  Env* env;
  void* callback;
  auto operator<=>(const SoleListener&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// Of entries, and of exits. Null unless the event is for one environment alone, and there for every thread.
std::array<std::atomic<const SoleListener*>, 2> sole_listeners;

std::atomic<const SoleListener*>& sole_listener_of(jvmtiEvent event) {
  return sole_listeners[event - JVMTI_EVENT_METHOD_ENTRY];
}

const SoleListener* find_sole_listener(jvmtiEvent event) GW_REQUIRES(settings_lock) {
  static std::set<SoleListener> ever_found;  // A thread may still be reading an old one.
  if (vm_phase != Phase::kLive || (event == JVMTI_EVENT_METHOD_EXIT && has_frame_pops)) return nullptr;
  const SoleListener* sole = nullptr;
  for (Env* env = Env::first(); env != nullptr; env = env->next) {
    if ((env->enabled_in_some_thread & events_of(event)) != 0) return nullptr;
    void* callback = callback_of<void*>(*env, event);
    if ((env->enabled_everywhere & events_of(event)) == 0 || callback == nullptr) continue;
    if (sole != nullptr) return nullptr;
    sole = &*ever_found.insert({env, callback}).first;
  }
  return sole;
}

void report_frame_pop(Method& method, jboolean by_exception) {
  const ThreadId id = current_thread_id();
  std::optional<int> height;
  for_each_env([&](Env& env) {
    {
      const Locked locked(settings_lock);
      const auto found = env.threads.find(id);
      if (found == env.threads.end() || found->second.frame_pops.empty()) return;
      std::map<int, const Method*>& pops = found.value().frame_pops;
      if (!is_version_of(*std::prev(pops.end())->second, method)) return;
      if (!height) height = Frames::of_current_thread().count();
      if (pops.erase(*height) == 0) return;
    }
    if (listens(env, JVMTI_EVENT_FRAME_POP)) {
      call_back<jvmtiEventFramePop>(env, JVMTI_EVENT_FRAME_POP, kJni, kThread, &method, by_exception);
    }
  });
}

void report_entry(Method& method) {
  if (!is_between_threads()) post<jvmtiEventMethodEntry>(JVMTI_EVENT_METHOD_ENTRY, kJni, kThread, &method);
}

void report_exit(Method& method, jboolean by_exception, JavaValue result) {
  if (is_between_threads()) return;
  post<jvmtiEventMethodExit>(JVMTI_EVENT_METHOD_EXIT, kJni, kThread, &method, by_exception, result);
  if (has_frame_pops.load(std::memory_order_relaxed)) report_frame_pop(method, by_exception);
}

void report_exit_by_exception(Method& method) {
  const std::int32_t in_flight = reported_exception;  // A callback may throw and catch others.
  report_exit(method, JNI_TRUE, {Type::kVoid, 0});
  reported_exception = in_flight;
}

bool awaits_frame_pop(const Method& method) {
  const Locked locked(settings_lock);
  for (Env* env = Env::first(); env != nullptr; env = env->next) {
    for (const auto& [id, settings] : env->threads) {
      for (const auto& [height, awaited] : settings.frame_pops) {
        if (is_version_of(*awaited, method)) return true;
      }
    }
  }
  return false;
}

[[gnu::noinline]] Word fire_in_method(const Probe& probe, Word result) {
  const vm::HandleScope scope;
  Method& method = *probe.method;
  if (probe.point == ProbePoint::kEntry) {
    report_entry(method);
  } else if (probe.point == ProbePoint::kReturn) {
    report_exit(method, JNI_FALSE, {method.info->result, method.info->result == Type::kVoid ? 0 : result});
  } else {
    report_exit_by_exception(method);
  }
  return 0;
}

/// The usual case in as few steps as can be: one agent hears of all threads, and this is a platform thread.
template <jvmtiEvent kEvent, Type kResult = Type::kVoid>
Word fire_directly(Word /*token*/, Word result, vm::Thread& self, const Probe& probe) {
  using classlib::Environment;
  const SoleListener* sole = sole_listener_of(kEvent).load(std::memory_order_acquire);
  const bool is_usual = sole != nullptr && self.virtual_thread_id.load(std::memory_order_relaxed) == 0 &&
                        self.java_thread != nullptr && self.jni_state != nullptr && self.jni_exception == nullptr;
  if (!is_usual) [[unlikely]] {
    return fire_in_method(probe, result);
  }
  auto& jni = *static_cast<Environment*>(self.jni_state.get());
  const Environment::MethodFrame frame(jni, self);
  // Like the class of a static native method, the thread is passed as the root that holds it anyway.
  auto* thread = pointer_to<_jobject>(address_of(self.java_thread) | Environment::kKindMask);
  if constexpr (kResult == Type::kRef)
    result = address_of(Environment::push_local(self, pointer_to<vm::Object>(result)));
  self.become_safe(vm::ThreadState::kNative);
  if constexpr (kEvent == JVMTI_EVENT_METHOD_ENTRY) {
    reinterpret_cast<jvmtiEventMethodEntry>(sole->callback)(sole->env, &jni, thread, id_of(*probe.method));
  } else {
    reinterpret_cast<jvmtiEventMethodExit>(sole->callback)(sole->env, &jni, thread, id_of(*probe.method), JNI_FALSE,
                                                           std::bit_cast<jvalue>(kResult == Type::kVoid ? 0 : result));
  }
  self.become_running();
  self.jni_exception = nullptr;
  return 0;
}

vm::DirectFire choose_direct(const Probe& probe) {
  if (probe.point == ProbePoint::kEntry) return fire_directly<JVMTI_EVENT_METHOD_ENTRY>;
  switch (probe.method->info->result) {
    case Type::kVoid: return fire_directly<JVMTI_EVENT_METHOD_EXIT>;
    case Type::kRef: return fire_directly<JVMTI_EVENT_METHOD_EXIT, Type::kRef>;
    default: return fire_directly<JVMTI_EVENT_METHOD_EXIT, Type::kLong>;
  }
}

constexpr vm::Instrument kMethods{
    .plant = [](Probe& probe) { return probe.point == ProbePoint::kEntry; },
    .fire = [](Probe& probe, const Word* values) { return fire_in_method(probe, values[1]); },
    .arming =
        [](const Probe& probe) {
          if (probe.point == ProbePoint::kEntry) return armed_if(is_armed(kEntry));
          return armed_if(is_armed(kExit) || (has_frame_pops && awaits_frame_pop(*probe.method)));
        },
    .choose_direct = choose_direct,
};

// JNI methods have no register code, so their caller is wrapped instead.

Word word_of(JavaValue value) { return value.object ? address_of(value.object.get()) : value.bits; }

Word call_native_with_events(Method& method, const Word* arguments) {
  std::vector<Word> moved_arguments;
  if (is_wanted(kEntry)) {
    std::vector<JavaValue> values;
    for (const Type type : method.info->arguments) values.emplace_back(type, *arguments++);
    report_entry(method);
    std::ranges::transform(values, std::back_inserter(moved_arguments), word_of);
    arguments = moved_arguments.data();
  }
  Word word = 0;
  try {
    word = vm::jni_caller(method)(method, arguments);
  } catch (const vm::JavaException&) {
    const Handle exception = vm::take_thrown();
    report_exit_by_exception(method);
    vm::throw_object(exception.get());
  }
  if (!is_wanted(kExit)) return word;
  const JavaValue result(method.info->result, word);
  report_exit(method, JNI_FALSE, result);
  return word_of(result);
}

// Exceptions.

constexpr vm::Instrument kCatches{
    .plant = [](Probe& probe) { return probe.point == ProbePoint::kCatch; },
    .fire = [](Probe& probe, const Word* values) -> Word {
      reported_exception = 0;
      if (is_between_threads()) return 0;
      post<jvmtiEventExceptionCatch>(JVMTI_EVENT_EXCEPTION_CATCH, kJni, kThread, probe.method, location_of(probe),
                                     vm::from_word<Handle>(values[0]));
      return 0;
    },
    .arming = [](const Probe& /*probe*/) { return armed_if(is_armed(kExceptions)); },
};

/// What the code of `file`, which is a version of `holder`, means by this constant. May throw.
vm::Class& class_named(vm::Class& holder, const vm::ClassFile& file, vm::PoolIndex index) {
  const std::string_view name = file.pool.text_of(index);
  return name == file.name() ? holder : holder.loader->load(name);
}

std::optional<jlocation> handler_in(const Method& method, jlocation location, Handle exception) {
  if (method.info->code == nullptr) return std::nullopt;
  for (const vm::ExceptionHandler& handler : method.info->code->handlers) {
    if (location < handler.start || location >= handler.end) continue;
    if (handler.catch_type == 0) return handler.handler;
    try {
      const vm::Class& type = class_named(*method.holder, vm::file_of(method), handler.catch_type);
      if (vm::is_instance(exception.get(), type)) return handler.handler;
    } catch (const vm::JavaException&) {
      vm::take_thrown();  // The unwinder will meet the same error.
    }
  }
  return std::nullopt;
}

// Fields. A probe's data is the file that its instruction came from.

bool is_read(const Probe& probe) {
  return probe.instruction.code == Bytecode::kGetfield || probe.instruction.code == Bytecode::kGetstatic;
}

jvmtiEvent event_at(const Probe& probe) {
  return is_read(probe) ? JVMTI_EVENT_FIELD_ACCESS : JVMTI_EVENT_FIELD_MODIFICATION;
}

const vm::ClassFile& file_at(const Probe& probe) { return *static_cast<const vm::ClassFile*>(probe.data); }

bool plant_at_field(Probe& probe) {
  const Bytecode code = probe.instruction.code;
  if (probe.point != ProbePoint::kInstruction || code < Bytecode::kGetstatic || code > Bytecode::kPutfield)
    return false;
  const vm::ClassFile& file = vm::file_of(*probe.method);
  probe.data = const_cast<vm::ClassFile*>(&file);
  probe.operand_count = (code >= Bytecode::kGetfield ? 1 : 0) + (is_read(probe) ? 0 : 1);
  return file.pool.tag(probe.instruction.operand) == vm::Tag::kFieldRef;
}

/// By name alone, since the field's class may not be loaded yet.
Arming arming_at_field(const Probe& probe) {
  if (!is_armed(events_of(event_at(probe)))) return Arming::kDormant;
  const auto [name, descriptor] = file_at(probe).pool.name_and_type_of(probe.instruction.operand);
  const Locked locked(settings_lock);
  for (Env* env = Env::first(); env != nullptr; env = env->next) {
    for (const auto& [field, event] : env->watches) {
      if (event == event_at(probe) && field->name() == name && field->info->descriptor == descriptor)
        return Arming::kArmed;
    }
  }
  return Arming::kDormant;
}

bool watches(Env& env, const vm::Field& field, jvmtiEvent event) {
  const Locked locked(settings_lock);
  return env.watches.contains({&field, event});
}

Word fire_at_field(Probe& probe, const Word* values) {
  if (vm::arming_of(probe) == Arming::kDormant || is_between_threads()) return 0;
  const vm::ConstantPool& pool = file_at(probe).pool;
  const auto [name, descriptor] = pool.name_and_type_of(probe.instruction.operand);
  const Type type = vm::type_of(descriptor.front());
  const bool is_static = probe.instruction.code < Bytecode::kGetfield;
  const Handle object = is_static ? Handle() : vm::from_word<Handle>(values[0]);
  const JavaValue value = is_read(probe) ? JavaValue(Type::kVoid, 0) : JavaValue(type, values[probe.operand_count - 1]);
  if (!is_static && !object) return 0;

  vm::Class& named = class_named(*probe.method->holder, file_at(probe), pool.class_of(probe.instruction.operand));
  const vm::Field* field = vm::find_field(named, name, descriptor);
  if (field == nullptr || field->is(vm::Access::kStatic) != is_static) return 0;
  if (is_static) vm::initialize(*field->holder);
  const jvmtiEvent event = event_at(probe);
  for_each_env([&](Env& env) {
    if (!listens(env, event) || !watches(env, *field, event)) return;
    if (is_read(probe)) {
      call_back<jvmtiEventFieldAccess>(env, event, kJni, kThread, probe.method, location_of(probe), field->holder,
                                       object, id_of(*field));
    } else {
      call_back<jvmtiEventFieldModification>(env, event, kJni, kThread, probe.method, location_of(probe), field->holder,
                                             object, id_of(*field), vm::letter_of(type), value);
    }
  });
  return 0;
}

constexpr vm::Instrument kFields{plant_at_field, fire_at_field, arming_at_field};

// Breakpoints and steps.

bool has_breakpoint(Env& env, const Probe& probe) {
  const Locked locked(settings_lock);
  return env.breakpoints.contains({probe.method, location_of(probe)});
}

Word fire_at_instruction(Probe& probe, const Word* /*values*/) {
  if (is_between_threads()) return 0;
  post<jvmtiEventSingleStep>(JVMTI_EVENT_SINGLE_STEP, kJni, kThread, probe.method, location_of(probe));
  for_each_env([&](Env& env) {
    if (!listens(env, JVMTI_EVENT_BREAKPOINT) || !has_breakpoint(env, probe)) return;
    call_back<jvmtiEventBreakpoint>(env, JVMTI_EVENT_BREAKPOINT, kJni, kThread, probe.method, location_of(probe));
  });
  throw_if_stopped();
  return 0;
}

constexpr vm::Instrument kInstructions{
    .plant = [](Probe& probe) { return probe.point == ProbePoint::kInstruction; },
    .fire = fire_at_instruction,
    .arming =
        [](const Probe& probe) {
          if (!is_armed(events_of(JVMTI_EVENT_BREAKPOINT))) return Arming::kDormant;
          bool is_set = false;
          for_each_env([&](Env& env) { is_set = is_set || has_breakpoint(env, probe); });
          return is_set ? Arming::kArmedInInterpreter : Arming::kDormant;
        },
};

void replant_everywhere() {
  std::vector<Method*> methods;
  for (const Handle mirror : loaded_classes()) {
    for (Method& method : vm::Class::from_mirror(mirror.get()).methods) {
      methods.push_back(&method);
      if (!method.is(vm::Access::kNative)) continue;
      vm::NativeBody plain = vm::jni_caller(method);
      method.native_body.compare_exchange_strong(plain, vm::jni_body(method));
    }
  }
  vm::replant(methods);
}

}  // namespace

void add_instruments_for(Capabilities capabilities) {
  using enum Capability;
  static std::set<const vm::Instrument*> added;
  bool has_added = false;
  const auto add = [&](const vm::Instrument& instrument, bool is_needed) {
    const Locked locked(settings_lock);
    if (!is_needed || !added.insert(&instrument).second) return;
    has_added = true;
    vm::add_instrument(instrument);
    if (&instrument == &kMethods) vm::wrap_jni_callers(call_native_with_events);
  };
  add(kInstructions, is_exact_mode());
  add(kMethods, (capabilities & set_of(kMethodEntryEvents, kMethodExitEvents, kFramePopEvents)) != 0);
  add(kCatches, (capabilities & set_of(kExceptionEvents)) != 0);
  add(kFields, (capabilities & set_of(kFieldAccessEvents, kFieldModificationEvents)) != 0);
  if (has_added && vm_phase != Phase::kOnLoad) replant_everywhere();
}

bool arm_probes_for(Events everywhere, Events in_threads) {
  for (const jvmtiEvent event : {JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_METHOD_EXIT}) {
    sole_listener_of(event) = find_sole_listener(event);
  }
  if (is_exact_mode()) in_threads &= ~(kEntry | kExit);  // Those threads step.
  Events armed = (everywhere | in_threads) & (kEntry | kExit | kExceptions | kAtChosenPlaces);
  if ((armed & kExceptions) != 0) armed |= kExceptions;
  return armed_events.exchange(armed) != armed;
}

void rearm_probes() {
  if (vm_phase != Phase::kOnLoad && vm_phase != Phase::kDead) vm::rearm();
}

void report_exception(const vm::ExceptionUnwinding& unwinding) {
  const Handle exception = unwinding.exception;
  const std::int32_t hash = vm::identity_hash(exception.get());
  Frames frames = Frames::of_current_thread();
  if (reported_exception == hash || is_between_threads()) return;
  do {  // The exception of a native method is first seen in its caller.
    if (!frames.next()) return;
  } while (frames.method().is(vm::Access::kNative));
  const jvmtiFrameInfo thrower = frames.info();
  jvmtiFrameInfo catcher{};
  do {
    if (const auto handler = handler_in(frames.method(), frames.info().location, exception)) {
      catcher = {frames.info().method, *handler};
    }
  } while (catcher.method == nullptr && frames.next());
  post<jvmtiEventException>(JVMTI_EVENT_EXCEPTION, kJni, kThread, thrower.method, thrower.location, exception,
                            catcher.method, catcher.location);
  reported_exception = hash;
}

}  // namespace godwit::jvmti

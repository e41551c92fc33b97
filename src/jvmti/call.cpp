#include "jvmti/call.h"

#include <algorithm>
#include <cstdlib>

#include "classlib/jni/entry.h"
#include "vm/objects/known.h"

namespace godwit::jvmti {
namespace {

using vm::JavaStatus;

struct Failure {
  jvmtiError error;
};

constinit vm::KnownField<std::int32_t> virtual_state{"java/lang/VirtualThread", "state"};

/// By the numbers of java.lang.VirtualThread.
JavaStatus status_of_virtual(std::int32_t state) {
  constexpr std::int32_t kSuspendedBit = 0x100;
  switch (state & ~kSuspendedBit) {
    case 0: return JavaStatus::kNew;
    case 4:
    case 5: return JavaStatus::kParked;
    case 7:
    case 8: return JavaStatus::kTimedParked;
    case 12:
    case 13: return JavaStatus::kBlocked;
    case 16: return JavaStatus::kWaiting;
    case 18: return JavaStatus::kTimedWaiting;
    case 99: return JavaStatus::kTerminated;
    default: return JavaStatus::kRunnable;
  }
}

bool allows(When when, Phase phase) {
  switch (when) {
    case When::kLive: return phase == Phase::kLive;
    case When::kStarted: return phase == Phase::kLive || phase == Phase::kStart;
    case When::kOnLoad: return phase == Phase::kOnLoad;
    case When::kOnLoadOrLive: return phase == Phase::kLive || phase == Phase::kOnLoad;
    default: return true;
  }
}

const FunctionTable& function_table() {
  static const FunctionTable table = [] {
    // What stays unbound belongs to a capability that no environment can have.
    jvmtiError (*const absent)() = [] { return JVMTI_ERROR_MUST_POSSESS_CAPABILITY; };
    std::array<jvmtiError (*)(), sizeof(FunctionTable) / sizeof(absent)> entries{};
    entries.fill(absent);
    auto filled = std::bit_cast<FunctionTable>(entries);
    for (const auto add :
         {add_capability_functions, add_class_functions, add_debugging_functions, add_event_functions,
          add_general_functions, add_heap_functions, add_member_functions, add_module_functions, add_monitor_functions,
          add_raw_monitor_functions, add_redefinition_functions, add_stack_functions, add_thread_functions}) {
      add(filled);
    }
    return filled;
  }();
  return table;
}

}  // namespace

Env::Env() : jvmtiEnv{&function_table()} {
  const Locked locked(settings_lock);
  std::atomic<Env*>* end = &oldest;
  while (*end != nullptr) end = &end->load()->next;
  *end = this;
}

void fail(jvmtiError error) { throw Failure{error}; }

jvmtiError outcome_of(FunctionRef<void()> work) {
  try {
    work();
    return JVMTI_ERROR_NONE;
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const vm::JavaException&) {
    const bool is_full = vm::is_error(vm::take_thrown().get(), vm::errors::kOutOfMemory);
    return is_full ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_INTERNAL;
  }
}

jvmtiError Call::run(jvmtiEnv* env, When when, Capability capability, FunctionRef<void(Call&)> body) {
  Call call(*static_cast<Env*>(env));
  const Phase phase = call.env.phase();
  if (!allows(when, phase)) return JVMTI_ERROR_WRONG_PHASE;
  const bool enters_vm = when != When::kAnywhere && phase != Phase::kOnLoad && phase != Phase::kDead;
  if (enters_vm && vm::Thread::current_or_null() == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  if (call.env.is_disposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!call.env.can(capability)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return enters_vm ? call.run_in_vm(body) : call.run_here(body);
}

jvmtiError Call::run_here(FunctionRef<void(Call&)> body) {
  const jvmtiError error = outcome_of([&] { body(*this); });
  if (error == JVMTI_ERROR_NONE) return error;
  for (void* memory : allocations_) std::free(memory);
  references_.clear();
  return error;
}

// Local references are cells of the stack of handles too, so they are made once the function's own handles are gone.
jvmtiError Call::run_in_vm(FunctionRef<void(Call&)> body) {
  const classlib::RunningScope running;
  std::vector<vm::Object*> objects;
  jvmtiError error{};
  {
    const vm::HandleScope scope;
    error = run_here(body);
    for (const auto& [place, object] : references_) objects.push_back(object.get());
  }
  for (std::size_t i = 0; i < objects.size(); ++i) *references_[i].first = classlib::new_local_reference(objects[i]);
  return error;
}

void* Call::allocate_bytes(std::size_t size) {
  if (size == 0) return nullptr;
  void* memory = std::calloc(size, 1);
  require(memory != nullptr, JVMTI_ERROR_OUT_OF_MEMORY);
  return allocations_.emplace_back(memory);
}

char* Call::copy(std::string_view text) {
  char* copied = allocate<char>(text.size() + 1).data();
  text.copy(copied, text.size());
  return copied;
}

vm::Handle object_or_null(jobject reference) { return classlib::handle_of(reference); }

vm::Handle instance_of(jobject reference, const vm::Class& type, jvmtiError error) {
  const vm::Handle object = classlib::handle_of(reference);
  require(vm::is_instance(object.get(), type), error);
  return object;
}

vm::Class& class_from(jclass reference) {
  return vm::Class::from_mirror(instance_of(reference, vm::known::class_class.get(), JVMTI_ERROR_INVALID_CLASS).get());
}

vm::Method& method_from(jmethodID id) {
  vm::Method* method = classlib::hold_method(id);
  require(method != nullptr, JVMTI_ERROR_INVALID_METHODID);
  return *method;
}

vm::Field& field_from(vm::Class& type, jfieldID id) {
  const auto declares = [&](const vm::Class& each) {
    return std::ranges::any_of(each.fields, [&](const vm::Field& field) { return id_of(field) == id; });
  };
  bool is_declared = false;
  for (const vm::Class* each = &type; each != nullptr; each = each->super) is_declared = is_declared || declares(*each);
  for (const vm::ItableEntry* each = type.itable; each != nullptr && each->interface != nullptr; ++each) {
    is_declared = is_declared || declares(*each->interface);
  }
  require(is_declared, JVMTI_ERROR_INVALID_FIELDID);
  return classlib::field_of(id);
}

SomeObject::SomeObject(jobject reference) : Handle(classlib::object_of(reference)) {
  require(get() != nullptr, JVMTI_ERROR_INVALID_OBJECT);
}

JavaThread::JavaThread(jthread reference)
    : Handle(reference == nullptr ? Handle(vm::Thread::current().current_thread)
                                  : instance_of(reference, vm::known::thread_class.get(), JVMTI_ERROR_INVALID_THREAD)) {
  require(get() != nullptr, JVMTI_ERROR_UNATTACHED_THREAD);
}

ThreadId JavaThread::id() const { return vm::known::thread_id.get(get()); }

bool JavaThread::is_virtual() const { return vm::is_virtual_thread(get()); }

bool JavaThread::is_current() const { return get() == vm::Thread::current().current_thread; }

JavaStatus JavaThread::status() const {
  if (is_virtual()) return status_of_virtual(virtual_state.get(get()));
  const bool is_attaching = vm::known::thread_holder.get(get()) == nullptr;
  return is_attaching ? JavaStatus::kRunnable : vm::status_of(get());
}

bool JavaThread::is_alive() const {
  if (!is_virtual()) return vm::known::thread_parker.get(get()) != nullptr;
  const JavaStatus now = status();
  return now != JavaStatus::kNew && now != JavaStatus::kTerminated;
}

LiveThread::LiveThread(jthread reference) : JavaThread(reference) { require(is_alive(), JVMTI_ERROR_THREAD_NOT_ALIVE); }

}  // namespace godwit::jvmti

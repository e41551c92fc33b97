// The procedure of JVMS 5.5. One lock serves all classes: it is held only to read or change a state, never while an
// initialiser runs.
#include "vm/classes/initialization.h"

#include <algorithm>

#include "base/mutex.h"
#include "base/text/format.h"
#include "vm/classes/recursion.h"
#include "vm/events.h"
#include "vm/hooks.h"
#include "vm/objects/finalizers.h"
#include "vm/objects/strings.h"
#include "vm/objects/throwable.h"

namespace godwit::vm {
namespace {

constexpr ErrorName kExceptionInInitializer{"java/lang/ExceptionInInitializerError"};
constexpr ErrorName kVirtualMachineError{"java/lang/VirtualMachineError"};

constinit KnownMethod wrapping_constructor{kExceptionInInitializer.name, "<init>", "(Ljava/lang/Throwable;)V"};

constinit Mutex states_lock{LockRank::kClassTable};
constinit Condition state_changed;

enum class Claim : std::uint8_t { kClaimed, kNothingToDo, kBusy, kFailed };

Claim try_to_claim(Class& type, const Thread& self) {
  const Locked locked(states_lock);
  if (type.initializing_thread != nullptr && type.initializing_thread != &self) return Claim::kBusy;
  switch (type.state.load()) {
    case ClassState::kInitializing:
    case ClassState::kInitialized: return Claim::kNothingToDo;
    case ClassState::kFailed: return Claim::kFailed;
    default:
      type.initializing_thread = &self;
      type.state = ClassState::kInitializing;
      return Claim::kClaimed;
  }
}

void wait_for_other_thread(const Class& type) {
  const BlockedScope blocked;
  const Locked locked(states_lock);
  while (type.initializing_thread != nullptr) state_changed.wait(states_lock);
}

void finish(Class& type, ClassState outcome, gc::Slot* error) {
  const Locked locked(states_lock);
  type.initializing_thread = nullptr;
  type.initialization_error = error;
  type.state = outcome;
  state_changed.notify_all();
}

/// The cause of later NoClassDefFoundErrors: the failure's text and stack, without the objects that it may hold.
gc::Slot* summarize_failure(const Class& type, Handle thrown) {
  Object* message = known::throwable_message.get(thrown.get());
  const auto identity = Thread::current().identity();
  const std::string text =
      format("Exception {}{} [in thread \"{}\"]", Class::of(thrown.get()).java_name(),
             message == nullptr ? "" : ": " + utf8_of(message), identity == nullptr ? "main" : identity->name);
  try {
    Object* summary = make_exception(kExceptionInInitializer, text);
    known::throwable_backtrace.set(summary, known::throwable_backtrace.get(thrown.get()));
    known::throwable_depth.set(summary, known::throwable_depth.get(thrown.get()));
    return type.add_root(summary);
  } catch (const JavaException&) {
    // Out of stack or memory, which is then most likely the failure itself.
    take_thrown();
    return is_error(thrown.get(), kVirtualMachineError) ? type.add_root(thrown.get()) : nullptr;
  }
}

void set_string_constants(Class& type) {
  for (const Field& field : type.fields) {
    if (field.type != Type::kRef || field.info->constant_value == 0) continue;
    Object* string = intern(type.file->pool.text_of(field.info->constant_value));
    pointer_to<gc::Slot>(field.offset)->store(string);
  }
}

bool has_instance_code(const Class& interface) {
  return std::ranges::any_of(interface.methods, [](const Method& method) {
    return !method.is(Access::kAbstract) && !method.is(Access::kStatic);
  });
}

/// Depth first and each once, parents before children.
void initialize_interfaces_with_code(const Class& type, std::vector<const Class*>& visited) {
  check_recursion_depth();
  for (Class* interface : type.direct_interfaces) {
    if (std::ranges::contains(visited, interface)) continue;
    visited.push_back(interface);
    initialize_interfaces_with_code(*interface, visited);
    if (!interface->is_initialized() && has_instance_code(*interface)) initialize(*interface);
  }
}

void run_initializers(Class& type) {
  set_string_constants(type);
  if (!type.is_interface()) {
    if (type.super != nullptr) initialize(*type.super);
    std::vector<const Class*> visited;
    initialize_interfaces_with_code(type, visited);
    prepare_for_finalizable(type);
  }
  publish([&] { return ClassInitializing{&type}; });
  if (Method* initializer = type.declared_method("<clinit>", "()V")) call_java(*initializer, {});
}

}  // namespace

void finish_linking(Class& type) {
  {
    const Locked locked(states_lock);
    if (type.state != ClassState::kLoaded) return;
    type.state = ClassState::kLinked;
    if (!Channel<ClassLinked>::wanted()) return;
    type.initializing_thread = &Thread::current();
  }
  const HandleScope scope;
  type.hold();
  Channel<ClassLinked>::deliver({&type});
  if (type.state == ClassState::kLinked)
    finish(type, ClassState::kLinked, nullptr);  // Unless a listener initialised it.
}

void initialize(Class& type) {
  if (type.is_initialized()) return;
  check_recursion_depth();
  const HandleScope scope;
  type.hold();
  link(type);

  Claim claim{};
  while ((claim = try_to_claim(type, Thread::current())) == Claim::kBusy) wait_for_other_thread(type);
  if (claim == Claim::kNothingToDo) return;
  if (claim == Claim::kFailed) {
    const Handle cause(type.initialization_error == nullptr ? nullptr : type.initialization_error->load());
    throw_new(errors::kNoClassDefFound, format("Could not initialize class {}", type.java_name()), cause);
  }

  Handle thrown;
  try {
    run_initializers(type);
    finish(type, ClassState::kInitialized, nullptr);
    return;
  } catch (const JavaException&) {
    thrown = take_thrown();
  }
  finish(type, ClassState::kFailed, summarize_failure(type, thrown));
  if (!is_error(thrown.get(), errors::kError)) thrown = wrapping_constructor.construct(thrown);
  throw_object(thrown.get());
}

}  // namespace godwit::vm

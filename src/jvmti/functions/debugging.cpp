// Breakpoints, watched fields and local variables.
#include "jvmti/events/instruments.h"
#include "jvmti/thread_control.h"
#include "vm/objects/value.h"

namespace godwit::jvmti {
namespace {

using vm::Object;
using vm::Type;

template <bool kSets, typename Entry>
void change(std::set<Entry>& entries, const Entry& entry) {
  require(kSets ? entries.insert(entry).second : entries.erase(entry) != 0,
          kSets ? JVMTI_ERROR_DUPLICATE : JVMTI_ERROR_NOT_FOUND);
}

template <bool kSets>
void change_breakpoint(Call& call, vm::Method& method, jlocation location) {
  const vm::Code* code = method.info->code;
  require(code != nullptr && location >= 0 && location < std::ssize(code->bytecode), JVMTI_ERROR_INVALID_LOCATION);
  {
    const Locked locked(settings_lock);
    change<kSets>(call.env.breakpoints, {&method, location});
  }
  rearm_probes();
}

template <bool kSets, jvmtiEvent kEvent>
void change_watch(Call& call, vm::Class& type, jfieldID id) {
  const vm::Field& field = field_from(type, id);
  {
    const Locked locked(settings_lock);
    change<kSets>(call.env.watches, {&field, kEvent});
  }
  rearm_probes();
}

// Local variables.

/// By name, as nothing may be loaded while a thread is stopped.
bool is_assignable(const vm::Class& type, std::string_view descriptor) {
  if (descriptor.front() == '[') return type.is_array() && is_assignable(*type.component, descriptor.substr(1));
  if (descriptor.front() != 'L' || type.is_primitive())
    return descriptor.front() == vm::letter_of(type.type) && type.is_primitive();
  if (descriptor.substr(1, descriptor.size() - 2) == type.name) return true;
  if (type.super != nullptr && is_assignable(*type.super, descriptor)) return true;
  return std::ranges::any_of(type.direct_interfaces,
                             [&](const vm::Class* each) { return is_assignable(*each, descriptor); });
}

/// What the method's table says of the variable. Empty if it has no table.
std::string_view descriptor_of(const Frames& frames, jint local) {
  const std::span<const vm::LocalVariable> variables = frames.method().info->code->local_variables;
  const jlocation location = frames.info().location;
  for (const vm::LocalVariable& variable : variables) {
    if (variable.slot == local && location >= variable.start && location <= variable.start + variable.length) {
      return vm::file_of(frames.method()).pool.utf8(variable.descriptor);
    }
  }
  require(variables.empty(), JVMTI_ERROR_INVALID_SLOT);
  return {};
}

/// Moves to the frame, and returns the variable's value once its type is checked.
Word find_local(Frames& frames, jint depth, jint local, Type type) {
  frames.go_to(depth);
  require(frames.has_bytecode(), JVMTI_ERROR_OPAQUE_FRAME);
  require(local >= 0 && local < frames.method().info->code->max_locals, JVMTI_ERROR_INVALID_SLOT);
  const std::string_view descriptor = descriptor_of(frames, local);
  require(descriptor.empty() || promoted(vm::type_of(descriptor.front())) == type, JVMTI_ERROR_TYPE_MISMATCH);
  const std::optional<vm::LocalValue> value = frames.walker().local(local);
  require(value.has_value(), JVMTI_ERROR_INVALID_SLOT);
  require(value->kind == vm::kind_of(type), JVMTI_ERROR_TYPE_MISMATCH);
  return value->bits;
}

void write_local(Frames& frames, jint local, Word bits) {
  require(frames.walker().set_local(local, bits), JVMTI_ERROR_OPAQUE_FRAME);
}

template <typename T, Type kType>
void get_primitive(Call&, HeldThread thread, jint depth, jint local, T& value) {
  visit_thread(thread,
               [&](ThreadView& view) { value = vm::from_word<T>(find_local(view.frames, depth, local, kType)); });
}

template <typename T, Type kType>
void set_primitive(Call&, HeldThread thread, jint depth, jint local, T value) {
  visit_thread(thread, [&](ThreadView& view) {
    find_local(view.frames, depth, local, kType);
    write_local(view.frames, local, vm::to_word(value));
  });
}

void get_object(Call& call, HeldThread thread, jint depth, jint local, jobject& value) {
  std::optional<Found> found;
  visit_thread(thread, [&](ThreadView& view) {
    found.emplace(pointer_to<Object>(find_local(view.frames, depth, local, Type::kRef)));
  });
  call.give(value, found->get());
}

void get_receiver(Call& call, HeldThread thread, jint depth, jobject& value) {
  visit_thread(thread, [&](ThreadView& view) {
    view.frames.go_to(depth);
    require(!view.frames.method().is(vm::Access::kStatic), JVMTI_ERROR_INVALID_SLOT);
  });
  get_object(call, thread, depth, 0, value);
}

void set_object(Call&, HeldThread thread, jint depth, jint local, vm::Handle value) {
  visit_thread(thread, [&, found = Found(value.get())](ThreadView& view) {
    find_local(view.frames, depth, local, Type::kRef);
    const std::string_view descriptor = descriptor_of(view.frames, local);
    require(found.get() == nullptr || descriptor.empty() || is_assignable(vm::Class::of(found.get()), descriptor),
            JVMTI_ERROR_TYPE_MISMATCH);
    write_local(view.frames, local, address_of(found.get()));
  });
}

}  // namespace

void add_debugging_functions(FunctionTable& table) {
  using enum Capability;
  constexpr When kLive = When::kLive;
  constexpr jvmtiEvent kRead = JVMTI_EVENT_FIELD_ACCESS;
  constexpr jvmtiEvent kWrite = JVMTI_EVENT_FIELD_MODIFICATION;
  bind<change_breakpoint<true>, kLive, kBreakpointEvents>(table.SetBreakpoint);
  bind<change_breakpoint<false>, kLive, kBreakpointEvents>(table.ClearBreakpoint);
  bind<change_watch<true, kRead>, kLive, kFieldAccessEvents>(table.SetFieldAccessWatch);
  bind<change_watch<false, kRead>, kLive, kFieldAccessEvents>(table.ClearFieldAccessWatch);
  bind<change_watch<true, kWrite>, kLive, kFieldModificationEvents>(table.SetFieldModificationWatch);
  bind<change_watch<false, kWrite>, kLive, kFieldModificationEvents>(table.ClearFieldModificationWatch);

  bind<get_primitive<jint, Type::kInt>, kLive, kLocalVariables>(table.GetLocalInt);
  bind<get_primitive<jlong, Type::kLong>, kLive, kLocalVariables>(table.GetLocalLong);
  bind<get_primitive<jfloat, Type::kFloat>, kLive, kLocalVariables>(table.GetLocalFloat);
  bind<get_primitive<jdouble, Type::kDouble>, kLive, kLocalVariables>(table.GetLocalDouble);
  bind<get_object, kLive, kLocalVariables>(table.GetLocalObject);
  bind<get_receiver, kLive, kLocalVariables>(table.GetLocalInstance);
  bind<set_primitive<jint, Type::kInt>, kLive, kLocalVariables>(table.SetLocalInt);
  bind<set_primitive<jlong, Type::kLong>, kLive, kLocalVariables>(table.SetLocalLong);
  bind<set_primitive<jfloat, Type::kFloat>, kLive, kLocalVariables>(table.SetLocalFloat);
  bind<set_primitive<jdouble, Type::kDouble>, kLive, kLocalVariables>(table.SetLocalDouble);
  bind<set_object, kLive, kLocalVariables>(table.SetLocalObject);
}

}  // namespace godwit::jvmti

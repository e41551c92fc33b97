#include "codegen/vm_calls.h"

#include "base/options.h"
#include "base/text/format.h"
#include "vm/classes/resolution.h"
#include "vm/code/compiled/tiering.h"
#include "vm/code/site_linking.h"
#include "vm/counters/invocations.h"
#include "vm/frames/frame.h"
#include "vm/frames/transfer.h"
#include "vm/frames/x64/machine.h"
#include "vm/objects/allocation.h"
#include "vm/objects/allocation_hooks.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/method_entry.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::codegen {
namespace {

using vm::Class;
using vm::Object;
using vm::Thread;
namespace errors = vm::errors;

// What is seldom needed stays out of line, or each call would save registers for it.

[[gnu::noinline]] void unwind_thrown() noexcept { vm::unwind(vm::take_thrown()); }

template <typename Work>
Word guarded(Thread& thread, Work work) {
  const vm::HandleStack::Mark mark = thread.handles.mark();
  Word result = 0;
  try {
    result = work();
  } catch (const vm::JavaException&) {
    unwind_thrown();
  }
  thread.handles.release_to(mark);
  return result;
}

struct Operation {
  vm::Body& body;
  const vm::Op& op;

  vm::OpIndex index() const { return body.code.index_of(&op); }
};

vm::Frame newest_frame() { return vm::Frame::top(Thread::current()); }

Operation current_operation() {
  const vm::Frame frame = newest_frame();
  if (frame.kind() == vm::Frame::Kind::kInterpreted) return {*frame.interpreted().body, *frame.interpreted().op};
  const vm::Position position = frame.safepoint().position;
  vm::Body& body = *frame.code().scopes[position.scope].body;
  return {body, body.code.ops[position.op]};
}

void leave_compiled_code(Word result) {
  const vm::CounterId owed = newest_frame().safepoint().owed;
  if (owed != vm::CounterId::kNone) Thread::current().counters.add(owed);
  vm::deoptimize(result);
}

Object* make_fault(Check check) {
  vm::InterpretedFrame& frame = newest_frame().interpreted();
  const auto input = [&](int index) { return frame.slots()[frame.op->inputs[index]]; };
  switch (check) {
    case Check::kRange:
      return vm::make_exception(errors::kArrayIndex,
                                format("Index {} out of bounds for length {}", vm::from_word<std::int32_t>(input(1)),
                                       pointer_to<vm::Array>(input(0))->length));
    case Check::kZero: return vm::make_exception(errors::kArithmetic, "/ by zero");
    case Check::kCast: {
      const Class& wanted = *pointer_to<Class>(frame.body->site(*frame.op).value);
      return vm::make_exception(errors::kClassCast,
                                vm::class_cast_message(Class::of(pointer_to<Object>(input(0))), wanted));
    }
    case Check::kArrayStore:
      return vm::make_exception(errors::kArrayStore, Class::of(pointer_to<Object>(input(2))).java_name());
    default: return vm::make_exception(errors::kNullPointer);
  }
}

Object* complete_allocation(Object* made) {
  if (!Channel<vm::AllocationsComplete>::wanted()) return made;
  const vm::Handle object(made);
  bool has_reached_safepoint = false;
  Channel<vm::AllocationsComplete>::deliver({true, has_reached_safepoint});
  // Compiled code stores into a new object with no barrier, and this one may have grown old.
  const bool is_compiled = newest_frame().kind() == vm::Frame::Kind::kCompiled;
  if (has_reached_safepoint && is_compiled && !Class::of(object.get()).is_array())
    leave_compiled_code(vm::to_word(object));
  return object.get();
}

[[gnu::noinline]] Word complete_native_call(Thread& thread, const vm::Method& method, Word result) {
  if (thread.frames.transfer.target != 0) return result;
  const bool is_reference = method.info->result == vm::Type::kRef;
  const vm::Handle object(is_reference ? pointer_to<Object>(result) : nullptr);
  bool has_reached_safepoint = false;
  Channel<vm::AllocationsComplete>::deliver({false, has_reached_safepoint});
  return is_reference ? vm::to_word(object) : result;
}

Object* load_reference(gc::Slot* slot) { return slot->load_slowly(); }
void prepare_store(gc::Slot* slot) { slot->prepare_store(); }
void prepare_atomic(gc::Slot* slot) { slot->prepare_atomic(); }
Object* get_referent(gc::Slot* slot) { return slot->load_weak(gc::Strength::kWeak); }
Object* load_possible_referent(gc::Slot* slot) {
  return gc::load_unknown_field(*pointer_to<Object>(address_of(slot) - gc::kReferentOffset), gc::kReferentOffset);
}
Object* peek_weak(gc::Slot* slot) { return slot->peek_weak(gc::Strength::kWeak); }
Object* peek_phantom(gc::Slot* slot) { return slot->peek_weak(gc::Strength::kPhantom); }
bool is_subtype(Class* type, Class* other) { return type->is_subtype_of(*other); }

}  // namespace

Word run_vm_function(Thread& thread, VmFunction function) {
  return guarded(thread, [&] { return function(thread.frames.vm_arguments.data()); });
}

Word run_native_body(Thread& thread, vm::Method& method) {
  if (thread.counters.array != nullptr) [[unlikely]] {
    vm::count_native_call(method, thread.counters);
  }
  return guarded(thread, [&] {
    const Word result = method.native_body.load(std::memory_order_relaxed)(method, thread.arguments.data());
    return Channel<vm::AllocationsComplete>::wanted() ? complete_native_call(thread, method, result) : result;
  });
}

namespace slow {

void poll() {
  Thread& self = Thread::current();
  self.poll();
  if (self.is_stepping && newest_frame().kind() == vm::Frame::Kind::kCompiled) vm::deoptimize(0);
}

void enter_method() {
  if (Object* error = vm::error_on_entry()) return throw_exception(vm::Handle(error));
  poll();
}

void method_is_hot() { vm::tiering->method_is_hot(current_operation().body); }

void loop_is_hot() {
  const Operation loop = current_operation();
  const vm::CompiledCode* code = vm::tiering->loop_is_hot(loop.body, loop.index());
  if (code != nullptr && !Thread::current().is_stepping) vm::replace_on_stack(*code);
}

Word link() {
  const Operation current = current_operation();
  return vm::link_site(current.body, current.op);
}

void throw_fault(Check check) { throw_exception(vm::Handle(make_fault(check))); }

void throw_exception(vm::Handle exception) { vm::unwind(exception); }

Object* new_instance(Class* type) { return complete_allocation(vm::allocate_instance(*type)); }

Object* new_array(Class* type, std::int32_t length) { return complete_allocation(vm::allocate_array(*type, length)); }

Object* new_multi_array(Class* type) {
  const auto& words = Thread::current().arguments;
  const std::vector<std::int32_t> lengths(words.begin(), words.begin() + current_operation().op.inputs[1]);
  return complete_allocation(vm::allocate_multi_array(*type, lengths));
}

void monitor_exit(Object* object) {
  if (!vm::monitor_exit(object)) vm::throw_new(errors::kIllegalMonitorState, "current thread is not owner");
}

void deoptimize() { leave_compiled_code(0); }

Word deoptimize_on_return(Word result) {
  // The safepoint belongs to the call before the patched one.
  Word& return_address = *Thread::current().frames.anchor;
  return_address -= vm::kNoOp.size();
  const vm::Frame frame = newest_frame();
  // Leaving at every visit would let no frame get past its first safepoint.
  if (frame.code().is_retired() || !options().deoptimize_a_lot || std::has_single_bit(++frame.safepoint().visits)) {
    leave_compiled_code(result);
  } else {
    return_address += vm::kNoOp.size();
  }
  return result;
}

void do_nothing() {}

void first_call(vm::Method* method) {
  if (!vm::prepare(*method)) vm::throw_uncallable(*method);
  if (vm::Body* body = method->body; body != nullptr && vm::tiering != nullptr) vm::tiering->first_call(*body);
  vm::pass_call_to(*method);
}

void select_and_call(vm::Method* resolved) {
  Class& receiver = Class::of(pointer_to<Object>(Thread::current().arguments[0]));
  // The second form only ever throws here, so the arguments meet no safepoint.
  vm::Method* selected = vm::select_method_or_null(receiver, *resolved);
  vm::pass_call_to(selected != nullptr ? *selected : vm::select_method(receiver, *resolved));
}

void throw_stack_overflow() { throw_exception(vm::Handle(vm::make_stack_overflow_error())); }

}  // namespace slow

VmFunction function_of(Leaf leaf) {
  constexpr std::array<VmFunction, kLeafCount> kFunctions{
      kVmFunction<load_reference>, kVmFunction<prepare_store>,          kVmFunction<prepare_atomic>,
      kVmFunction<get_referent>,   kVmFunction<load_possible_referent>, kVmFunction<peek_weak>,
      kVmFunction<peek_phantom>,   kVmFunction<vm::identity_hash>,      kVmFunction<is_subtype>};
  return kFunctions[static_cast<std::size_t>(leaf)];
}

}  // namespace godwit::codegen

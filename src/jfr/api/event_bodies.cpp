#include "jfr/api/event_bodies.h"

#include <algorithm>

#include "jfr/events/account.h"
#include "jfr/events/thread_buffer.h"
#include "jfr/events/ticks.h"
#include "vm/code/body.h"
#include "vm/code/builtins.h"
#include "vm/code/compiled/dependencies.h"
#include "vm/code/entry_points.h"
#include "vm/translator/code_writer.h"

namespace godwit::jfr {
namespace {

using enum vm::Opcode;
using vm::Slot;
using Kind = vm::Type;

/// Every value gets a slot of its own, and every jump goes forward.
class BodyWriter {
 public:
  static constexpr Slot kThis = 0;
  /// The jumps that wait for a place.
  using Label = std::vector<vm::OpIndex>;

  BodyWriter() { code_.emit(kEnter, Kind::kVoid); }

  Slot apply(vm::Opcode code, Kind kind, std::initializer_list<Slot> inputs = {}) {
    vm::Op& op = code_.emit(code, kind);
    std::ranges::copy(inputs, op.inputs.begin());
    return op.result = next_slot_++;
  }

  void assign(Slot target, Slot value) {
    apply(kMove, Kind::kLong, {value});
    code_.last().result = target;
  }

  Slot constant(Word bits, Kind kind = Kind::kLong) {
    const Slot slot = apply(kConst, kind);
    code_.last().inputs = std::bit_cast<decltype(vm::Op::inputs)>(bits);
    return slot;
  }

  Slot plus(Slot address, Word offset) {
    return offset == 0 ? address : apply(kAdd, Kind::kLong, {address, constant(offset)});
  }
  Slot load(Kind kind, Slot address) { return apply(kRawLoad, kind, {constant(0, Kind::kRef), address}); }
  void store(Kind kind, Slot address, Slot value) { apply(kRawStore, kind, {constant(0, Kind::kRef), address, value}); }

  Slot get(vm::Field& field) {
    links_.emplace_back(code_.size(), &field);
    return apply(kGetField, field.type, {kThis});
  }

  void put(vm::Field& field, Slot value) {
    links_.emplace_back(code_.size(), &field);
    apply(kPutField, field.type, {kThis, value});
  }

  void jump(vm::Opcode code, Kind kind, std::initializer_list<Slot> inputs, Label& target) {
    target.push_back(code_.size());
    apply(code, kind, inputs);
  }
  void jump_if_zero(Slot value, Kind kind, Label& target) { jump(kIfEq, kind, {value, constant(0, kind)}, target); }

  void bind(const Label& label) {
    for (const vm::OpIndex jump : label) code_.set_target(jump, code_.size());
  }

  Slot call(const EventClass::Helper& helper, const std::vector<Slot>& arguments) {
    std::vector<Kind> kinds = helper.argument_types;
    const Slot first = next_slot_;
    for (std::size_t index = 0; index < arguments.size(); ++index) apply(kMove, kinds[index], {arguments[index]});
    constant(address_of(static_cast<const vm::Method*>(&helper)));
    kinds.push_back(Kind::kLong);
    vm::Op& op = code_.emit_with_list(kInvokeExact, vm::promoted(helper.own_info.result), kinds);
    op.form = vm::Form::kRange;
    op.inputs = {first, static_cast<Slot>(kinds.size())};
    return op.result = next_slot_++;
  }

  vm::Body* finish(vm::Method& method) {
    vm::Body& body = vm::Body::create(method, code_.finish());
    body.is_intrinsic = true;
    for (const auto& [index, field] : links_) {
      vm::Site& site = body.site(body.code.ops[index]);
      site.field = field;
      site.value = field->offset;
    }
    return &body;
  }

 private:
  vm::CodeWriter code_;
  Slot next_slot_ = kThis + 1;
  std::vector<std::pair<vm::OpIndex, vm::Field*>> links_;
};

void set_up(EventClass::Helper& helper, EventClass* owner, const vm::Method& model, std::vector<Kind> arguments,
            Kind result, vm::NativeBody body) {
  helper.owner = owner;
  helper.argument_types = std::move(arguments);
  helper.own_info = *model.info;
  helper.own_info.code = nullptr;
  helper.own_info.access.set(vm::Access::kStatic);
  helper.own_info.access.set(vm::Access::kNative);
  helper.own_info.hints.set(vm::Hint::kHidden);
  helper.own_info.arguments = helper.argument_types;
  helper.own_info.result = result;
  helper.holder = model.holder;
  helper.info = &helper.own_info;
  helper.native_body = body;
  helper.entry = vm::entry_points().native;
}

/// Where the processor's counter will not do.
const EventClass::Helper& clock_helper() {
  static const EventClass::Helper& helper = *[] {
    auto* made = new EventClass::Helper{};
    set_up(*made, nullptr, *event_start.field().holder->declared_method("begin", "()V"), {}, Kind::kLong,
           vm::kBuiltin<monotonic_now>);
    return made;
  }();
  return helper;
}

class EventWriter : BodyWriter {
 public:
  explicit EventWriter(EventClass& event) : event_(event) {}

  vm::Body* begin(vm::Method& method) {
    mode_or_leave();
    put(event_start.field(), ticks());
    put(event_duration.field(), constant(0));
    if (event_.is_throttled) put(event_verdict.field(), constant(0, Kind::kInt));
    return leave(method);
  }

  vm::Body* end(vm::Method& method) {
    const Slot start = get(event_start.field());
    jump_if_zero(start, Kind::kLong, no_);
    put(event_duration.field(), apply(kSub, Kind::kLong, {ticks(), start}));
    return leave(method);
  }

  vm::Body* is_enabled(vm::Method& method) {
    mode_or_leave();
    return answer(method);
  }

  vm::Body* should_commit(vm::Method& method) {
    mode_or_leave();
    pass_settings_or_leave(get(event_duration.field()));
    return answer(method);
  }

  vm::Body* commit(vm::Method& method) {
    const Slot mode = mode_or_leave();
    const Slot start = get(event_start.field());
    const Slot duration = get(event_duration.field());
    fill_in_times(start, duration);
    pass_settings_or_leave(duration);
    if (event_.is_throttled) put(event_verdict.field(), constant(0, Kind::kInt));

    std::vector<Slot> values{start, duration};
    if (event_.passes_fields()) {
      for (vm::Field* field : event_.fields) values.push_back(get(*field));
      if (!std::ranges::contains(event_.fields, Kind::kRef, &vm::Field::type)) try_to_append(mode, values);
    } else {
      values.push_back(kThis);
    }
    call(event_.write, values);
    return leave(method);
  }

 private:
  Slot ticks() { return ticks_are_cycles() ? apply(kReadTicks, Kind::kVoid) : call(clock_helper(), {}); }

  Slot mode_or_leave() {
    const Slot mode = load(Kind::kInt, constant(address_of(&event_.mode)));
    jump_if_zero(mode, Kind::kInt, no_);
    return mode;
  }

  /// An event that was not begun happens now, and one that was not ended lasts until now.
  void fill_in_times(Slot start, Slot duration) {
    Label not_begun;
    Label done;
    jump_if_zero(start, Kind::kLong, not_begun);
    jump(kIfNe, Kind::kLong, {duration, constant(0)}, done);
    assign(duration, apply(kSub, Kind::kLong, {ticks(), start}));
    jump(kGoto, Kind::kVoid, {}, done);
    bind(not_begun);
    assign(start, ticks());
    bind(done);
  }

  void pass_settings_or_leave(Slot duration) {
    jump(kIfLt, Kind::kLong, {duration, load(Kind::kLong, constant(address_of(&event_.threshold)))}, no_);
    if (event_.is_filtered()) jump_if_zero(call(event_.admit, {kThis}), Kind::kInt, no_);
  }

  /// As ThreadBuffer::append. Nothing here is a safepoint, so a virtual thread stays on its carrier throughout.
  void try_to_append(Slot mode, const std::vector<Slot>& values) {
    static const Word cost = RecordHeader::units_of(time_of_one(read_ticks));  // Nearly all of it.
    const Word words = 2 + (event_.has_duration ? 1 : 0) + (event_.has_stack ? 1 : 0) + event_.fields.size();
    // Volatile, or g++ reads the offset with an instruction that the linker cannot rewrite for a program.
    const volatile Address ready = address_of(&ThreadBuffer::ready);
    const Word ready_offset = ready - address_of(__builtin_thread_pointer());
    Label slow;
    jump(kIfNe, Kind::kInt, {mode, constant(static_cast<Word>(EventClass::Mode::kOn), Kind::kInt)}, slow);
    const Slot buffer = load(Kind::kLong, plus(apply(kThreadPointer, Kind::kVoid), ready_offset));
    jump_if_zero(buffer, Kind::kLong, slow);
    const Slot top_address = plus(buffer, offsetof(ThreadBuffer, top));
    const Slot top = load(Kind::kLong, top_address);
    const Slot new_top = plus(top, words * kWordSize);
    jump(kIfGt, Kind::kLong, {new_top, load(Kind::kLong, plus(buffer, offsetof(ThreadBuffer, end)))}, slow);

    Word offset = 0;
    const auto append = [&](Kind kind, Slot value) {
      store(kind, plus(top, std::exchange(offset, offset + kWordSize)), value);
    };
    append(Kind::kLong, constant(std::bit_cast<Word>(RecordHeader{event_.id, words, cost})));
    append(Kind::kLong, values[0]);
    if (event_.has_duration) append(Kind::kLong, values[1]);
    if (event_.has_stack) append(Kind::kLong, constant(0));
    // The writer reads no more of a word than the field has.
    for (std::size_t index = 0; index < event_.fields.size(); ++index)
      append(vm::promoted(event_.fields[index]->type), values[2 + index]);
    apply(kBarrier, Kind::kVoid);
    store(Kind::kLong, top_address, new_top);
    apply(kReturnVoid, Kind::kVoid);
    bind(slow);
  }

  vm::Body* leave(vm::Method& method) {
    bind(no_);
    apply(kReturnVoid, Kind::kVoid);
    return finish(method);
  }

  vm::Body* answer(vm::Method& method) {
    apply(kReturn, Kind::kInt, {constant(1, Kind::kInt)});
    bind(no_);
    apply(kReturn, Kind::kInt, {constant(0, Kind::kInt)});
    return finish(method);
  }

  EventClass& event_;
  Label no_;
};

}  // namespace

void install_bodies(EventClass& event) {
  const auto method = [&](std::string_view name, std::string_view descriptor) -> vm::Method& {
    return *event.type->declared_method(name, descriptor);
  };
  vm::Method& commit = method("commit", "()V");
  std::vector<Kind> values{Kind::kLong, Kind::kLong};
  for (const vm::Field* field : event.fields) values.push_back(vm::promoted(field->type));
  if (!event.passes_fields()) values = {Kind::kLong, Kind::kLong, Kind::kRef};
  set_up(event.write, &event, commit, values, Kind::kVoid, write_event);
  set_up(event.admit, &event, method("shouldCommit", "()Z"), {Kind::kRef}, Kind::kBoolean, admit_event);

  const std::array bodies{
      EventWriter(event).begin(method("begin", "()V")), EventWriter(event).end(method("end", "()V")),
      EventWriter(event).is_enabled(method("isEnabled", "()Z")),
      EventWriter(event).should_commit(method("shouldCommit", "()Z")), EventWriter(event).commit(commit)};
  vm::replace_bodies(bodies);
}

}  // namespace godwit::jfr

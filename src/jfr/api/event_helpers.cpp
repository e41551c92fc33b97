// What the generated bodies of an event class leave to C++.
#include "jfr/api/event_bodies.h"
#include "jfr/control/controller.h"
#include "jfr/events/commit.h"
#include "jfr/sources/library_events.h"
#include "jfr/sources/redaction.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/objects/strings.h"
#include "vm/threads/identity.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

using vm::Object;

constexpr std::string_view kConfiguration = "jdk/jfr/internal/event/EventConfiguration";
constinit vm::KnownMethod get_setting{kConfiguration, "getSetting", "(I)Ljdk/jfr/SettingControl;"};
constinit vm::KnownMethod ask_throttle{kConfiguration, "shouldThrottleCommit", "(J)Z"};

/// The helper and `commit`.
constexpr std::size_t kOwnFrames = 2;
/// Reading the clock twice would double the cost of a commit, so one in this many is timed for all.
constexpr unsigned kTimedShare = 32;

EventClass& owner_of(vm::Method& helper) { return *static_cast<EventClass::Helper&>(helper).owner; }

vm::ThreadIdentity identity_of(Object* thread) {
  vm::ThreadIdentity identity = vm::read_identity(thread, 0);
  if (identity.is_virtual) return identity;
  vm::for_each_thread([&](vm::Thread& each) {
    if (const auto known = each.identity(); known != nullptr && known->java_id == identity.java_id)
      identity.os_id = known->os_id;
  });
  return identity;
}

/// What a record cannot take straight from the heap. It is made once, since it may change between two readings.
struct Copies {
  std::vector<vm::ThreadIdentity> threads;
  std::vector<std::string> redacted;

  Copies(const EventClass& event, const Word* values) {
    for (std::size_t index = 0; event.needs_copies && index < event.encodings.size(); ++index) {
      const Encoding encoding = event.encodings[index];
      auto* object = pointer_to<Object>(values[index]);
      if (encoding == Encoding::kThread && object != nullptr) threads.push_back(identity_of(object));
      if (encoding == Encoding::kString && object != nullptr && event.holds_secrets) {
        redacted.push_back(redact_value("", vm::to_standard_utf8(vm::utf8_of(object))));
      }
    }
  }
};

/// `copies` may be null if the event needs none.
void put_fields(RecordWriter& sink, const EventClass& event, const Word* values, const Copies* copies) {
  std::size_t thread = 0;
  std::size_t redacted = 0;
  for (const Encoding encoding : event.encodings) {
    const Word value = *values++;
    auto* object = pointer_to<Object>(value);
    if (encoding == Encoding::kString) {
      const bool is_redacted = copies != nullptr && event.holds_secrets && object != nullptr;
      sink.put(is_redacted ? Text{Text::Form::kUtf8, copies->redacted[redacted++]} : text_of(object));
    } else if (encoding == Encoding::kClass) {
      sink.put(object == nullptr ? 0 : address_of(&vm::Class::from_mirror(object)));
    } else if (encoding == Encoding::kThread && copies != nullptr) {
      sink.put(info_of(object == nullptr ? nullptr : &copies->threads[thread++]));
    } else {
      sink.put(value);
    }
  }
}

std::vector<Word> read_fields(const EventClass& event, Object* object) {
  std::vector<Word> values;
  for (const vm::Field* field : event.fields) {
    Word& value = values.emplace_back(0);
    if (field->type == vm::Type::kRef) {
      value = address_of(object->at<gc::Slot>(field->offset).load());
    } else {
      std::memcpy(&value, &object->at<char>(field->offset), 1U << vm::size_shift_of(field->type));
    }
  }
  return values;
}

/// `times` are the start and the duration.
void append(ThreadBuffer& buffer, const EventClass& event, const Word* times, const Word* values, const Copies* copies,
            Nanos timed_from) {
  Stack stack;
  if (event.mode.load(std::memory_order_relaxed) == EventClass::Mode::kWithStack) {
    stack.capture(vm::Thread::current(), kOwnFrames);
  }
  const auto cost = [&] { return timed_from == 0 ? 0 : kTimedShare * (monotonic_now() - timed_from); };
  buffer.append_with(event.id, cost, [&](RecordWriter& sink) {
    sink.put(times[0]);
    if (event.has_duration) sink.put(times[1]);
    if (event.has_stack) sink.put(stack.raw());
    put_fields(sink, event, values, copies);
  });
}

[[gnu::noinline]] void append_with_copies(ThreadBuffer& buffer, const EventClass& event, const Word* arguments,
                                          Nanos timed_from) {
  std::vector<Word> gathered;
  if (!event.passes_fields()) gathered = read_fields(event, pointer_to<Object>(arguments[2]));
  const Word* values = event.passes_fields() ? arguments + 2 : gathered.data();
  const Copies copies(event, values);
  append(buffer, event, arguments, values, &copies, timed_from);
}

/// The thread has just filled a block. Stacks are dear to name, and so are left to the writer while it keeps up.
[[gnu::noinline]] void help_writer(const EventClass& event) {
  static thread_local Nanos last_filled = 0;
  const Nanos now = monotonic_now();
  const bool is_flat_out = now - std::exchange(last_filled, now) < kNanosPerMilli;
  if (!(is_flat_out && event.mode == EventClass::Mode::kOn) && !ThreadBuffer::is_crowded()) return;
  const vm::BlockedScope blocked;
  Controller::get().writer().help();
  ThreadBuffer::wait_for_room();
}

}  // namespace

[[gnu::flatten]] Word write_event(vm::Method& helper, const Word* arguments) {
  static thread_local unsigned count = 0;
  const Nanos timed_from = ++count % kTimedShare == kTimedShare / 2 ? monotonic_now() : 0;
  const EventClass& event = owner_of(helper);
  ThreadBuffer* buffer = ThreadBuffer::ready;
  if (buffer == nullptr) {
    buffer = &ThreadBuffer::current();
    if (!claim_for_current_thread(*buffer)) return 0;
    ThreadBuffer::ready = buffer;
  }
  const Word* end_before = buffer->end;
  if (event.needs_copies || !event.passes_fields()) [[unlikely]] {
    append_with_copies(*buffer, event, arguments, timed_from);
  } else {
    append(*buffer, event, arguments, arguments + 2, nullptr, timed_from);
  }
  if (buffer->end != end_before) help_writer(event);
  return 0;
}

Word admit_event(vm::Method& helper, const Word* arguments) {
  enum Verdict : std::int32_t { kNotAsked, kAdmitted, kRefused };
  const EventClass& type = owner_of(helper);
  const vm::Handle event(pointer_to<Object>(arguments[0]));
  const vm::Handle configuration(type.configuration->load());
  for (std::size_t index = 0; index < type.filters.size(); ++index) {
    const auto setting = get_setting.call<vm::Handle>(configuration, static_cast<std::int32_t>(index));
    if (vm::call_virtual(*type.filters[index], std::array{vm::to_word(event), vm::to_word(setting)}) == 0) return 0;
  }
  if (!type.is_throttled) return 1;
  if (event_verdict.get(event.get()) == kNotAsked) {
    const bool is_admitted = ask_throttle.call<bool>(configuration, monotonic_now());
    event_verdict.set(event.get(), is_admitted ? kAdmitted : kRefused);
  }
  return event_verdict.get(event.get()) == kAdmitted ? 1 : 0;
}

}  // namespace godwit::jfr

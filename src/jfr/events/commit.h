// Records an event:
//
//   commit<"jdk.GCPhasePause">(start, end - start, cycle_id, name);
//
// The values are those of the event's fields in the schema, in order and without kEventThread; any others do not
// compile. A commit never touches the Java heap, takes a ranked lock or reaches a safepoint, so any thread may commit
// anywhere but in a signal handler.
#pragma once

#include <array>
#include <tuple>

#include "jfr/events/settings.h"
#include "jfr/events/stack.h"
#include "jfr/events/thread_buffer.h"
#include "vm/classes/class.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {

/// Stands for the committing thread's stack, which is walked only if the event is recorded and has its stack trace on.
struct CurrentStack {};

inline std::optional<ThreadInfo> info_of(const vm::ThreadIdentity* thread) {
  if (thread == nullptr) return std::nullopt;
  return ThreadInfo{thread->java_id, thread->os_id, thread->is_virtual, thread->name, thread->group_name};
}

/// Makes the current thread's later events those of its java.lang.Thread, if it has one.
inline void announce_current_thread() {
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread == nullptr) return;
  if (const auto identity = thread->identity()) ThreadBuffer::current().set_owner(*info_of(identity.get()));
}

namespace commit_detail {

template <typename Value>
constexpr bool suits(Encoding encoding) {
  switch (encoding) {
    case Encoding::kInt:
    case Encoding::kLong: return std::integral<Value>;
    case Encoding::kLongs: return std::convertible_to<const Value&, std::span<const Word>>;
    case Encoding::kString:
    case Encoding::kName: return std::convertible_to<const Value&, std::string_view>;
    case Encoding::kThread: return std::same_as<Value, std::optional<ThreadInfo>>;
    case Encoding::kStackTrace: return std::same_as<Value, CurrentStack> || std::same_as<Value, Stack>;
    case Encoding::kClass: return std::convertible_to<Value, const vm::Class*>;
    case Encoding::kMethod: return std::convertible_to<Value, const vm::Method*>;
    default: return false;
  }
}

template <typename... Values>
constexpr bool suit(const Type& event) {
  const std::array checks{&suits<Values>...};
  std::size_t next = 0;
  for (const Field& field : event.fields) {
    if (field.type->encoding == Encoding::kEventThread) continue;
    if (next == checks.size() || !checks[next++](field.type->encoding)) return false;
  }
  return event.kind == TypeKind::kEvent && next == checks.size();
}

const auto& captured(TypeIndex /*event*/, const auto& value) { return value; }
inline Stack captured(TypeIndex event, CurrentStack /*tag*/) {
  if (ActiveSettings::stack_trace(event)) return Stack::of_current_thread();
  Stack none;
  return none;
}

const auto& stored(TypeIndex /*event*/, const auto& value) { return value; }
inline std::span<const Word> stored(TypeIndex event, const Stack& stack) {
  return ActiveSettings::stack_trace(event) ? stack.frames() : std::span<const Word>();
}

}  // namespace commit_detail

template <TypeName Name, typename... Values>
void commit(const Values&... values) {
  constexpr TypeIndex kEvent = Name.index;
  static_assert(commit_detail::suit<Values...>(kSchema[kEvent]), "the values are not those of the event's fields");

  if (!ActiveSettings::enabled(kEvent)) return;
  if constexpr (kSchema[kEvent].has(field::kDuration)) {
    if (std::get<1>(std::tie(values...)) < ActiveSettings::threshold(kEvent)) return;
  }
  ThreadBuffer& buffer = ThreadBuffer::current();
  if constexpr (kSchema[kEvent].has(field::kEventThread)) {
    if (!buffer.has_java_owner()) announce_current_thread();
  }
  buffer.append(kEvent, commit_detail::stored(kEvent, commit_detail::captured(kEvent, values))...);
}

}  // namespace godwit::jfr

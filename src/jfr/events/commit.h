// Records an event:
//
//   commit<"jdk.GCPhasePause">(start, end - start, cycle_id, name);
//
// The values are those of the event's fields in the schema, in order and without kEventThread; any others do not
// compile. A commit takes no ranked lock and reaches no safepoint, so any thread may commit anywhere but in a signal
// handler. It reads the heap only for a virtual thread's name and frozen frames, and never in a NonReentrantScope.
#pragma once

#include <array>
#include <tuple>

#include "jfr/events/owner.h"
#include "jfr/events/settings.h"
#include "jfr/events/stack.h"
#include "vm/classes/class.h"

namespace godwit::jfr {

/// Readers show this as "N/A".
inline constexpr std::int64_t kNoValue = INT64_MIN;

/// Stands for the committing thread's stack, which is walked only if the event is recorded and has its stack trace on.
struct CurrentStack {
  std::size_t skipped = 0;  // Innermost activations to leave out.
};

/// Stands for an entry of a constant pool. 0 is null.
struct ConstantKey {
  Word value = 0;

  /// One that no other entry of any pool from `commit_constant` has had.
  static ConstantKey make() {
    static std::atomic<Word> last = 0;
    return {++last};
  }
};

namespace commit_detail {

template <typename Value>
constexpr bool suits(Encoding encoding) {
  switch (encoding) {
    case Encoding::kByte:
    case Encoding::kInt:
    case Encoding::kInstant:
    case Encoding::kLong: return std::integral<Value>;
    case Encoding::kFloat: return std::same_as<Value, float>;
    case Encoding::kLongs: return std::convertible_to<const Value&, std::span<const Word>>;
    case Encoding::kString: return std::same_as<Value, Text> || std::convertible_to<const Value&, std::string_view>;
    case Encoding::kName: return std::convertible_to<const Value&, std::string_view>;
    case Encoding::kThread: return std::same_as<Value, std::optional<ThreadInfo>>;
    case Encoding::kStackTrace: return std::same_as<Value, CurrentStack> || std::same_as<Value, RawStack>;
    case Encoding::kClass: return std::convertible_to<Value, const vm::Class*>;
    case Encoding::kMethod: return std::convertible_to<Value, const vm::Method*>;
    case Encoding::kLoader: return std::convertible_to<Value, const vm::Loader*>;
    case Encoding::kConstant: return std::same_as<Value, ConstantKey>;
    default: return false;
  }
}

template <typename... Values>
constexpr bool suit(const Type& type, TypeKind kind) {
  const std::array checks{&suits<Values>...};
  std::size_t next = 0;
  for (const Field& field : type.fields) {
    if (field.type->encoding == Encoding::kEventThread) continue;
    if (next == checks.size() || !checks[next++](field.type->encoding)) return false;
  }
  return type.kind == kind && next == checks.size();
}

const auto& stored(const auto& value, Stack* /*scratch*/) { return value; }
inline Word stored(const ConstantKey& key, Stack* /*scratch*/) { return key.value; }
// For these two, `scratch` is null if the event's stack trace is off.
inline RawStack stored(const RawStack& stack, Stack* scratch) { return scratch != nullptr ? stack : RawStack(); }
inline RawStack stored(const CurrentStack& wanted, Stack* scratch) {
  if (scratch == nullptr) return {};
  scratch->capture_current(wanted.skipped);
  return scratch->raw();
}

/// Out of line, so that a site pays for no large frame while its event is off.
template <typename... Values>
[[gnu::noinline]] void append(TypeIndex type, bool has_thread, Nanos spent, const Values&... values) {
  const Nanos start = monotonic_now();
  ThreadBuffer& buffer = ThreadBuffer::current();
  if (has_thread && !claim_for_current_thread(buffer)) return;
  Stack scratch;
  // The recorder's own threads are accounted for as a whole.
  const auto cost = [&] { return spent + (buffer.is_recorders_own() ? 0 : monotonic_now() - start); };
  buffer.append(id_of(type), cost, stored(values, ActiveSettings::stack_trace(type) ? &scratch : nullptr)...);
}

}  // namespace commit_detail

template <TypeName Name>
bool is_enabled() {
  return ActiveSettings::enabled(Name.index);
}

/// `spent` is time that a program's thread has given to this event before, for godwit.RecorderCost.
template <TypeName Name, typename... Values>
void commit_after(Nanos spent, const Values&... values) {
  constexpr TypeIndex kEvent = Name.index;
  static_assert(commit_detail::suit<Values...>(kSchema[kEvent], TypeKind::kEvent), "the values are not the event's");
  constexpr bool kHasThread = kSchema[kEvent].has(field::kEventThread);

  if (!ActiveSettings::enabled(kEvent)) return;
  if constexpr (kSchema[kEvent].has(field::kDuration) && !kSchema[kEvent].tuning.has_cutoff) {
    if (!ActiveSettings::wants(kEvent, std::get<1>(std::tie(values...)))) return;
  }
  commit_detail::append(kEvent, kHasThread, spent, values...);
}

/// A throttled event's site asks ActiveSettings::admit first.
template <TypeName Name, typename... Values>
void commit(const Values&... values) {
  commit_after<Name>(0, values...);
}

/// Adds an entry to a pool that output/constants.cpp does not write. It holds for the present chunk alone, and only the
/// writer knows when that ends: so this is for periodic tasks and for listeners to RecordingWanted.
template <TypeName Name, typename... Values>
void commit_constant(ConstantKey key, const Values&... values) {
  static_assert(commit_detail::suit<Values...>(kSchema[Name.index], TypeKind::kPooled),
                "the values are not the type's");
  commit_detail::append(Name.index, false, 0, key, values...);
}

}  // namespace godwit::jfr

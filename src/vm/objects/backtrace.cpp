// A backtrace is a long[]. Its first element says whether the innermost frame was hidden. Each of the others is a
// frame, with the Method's address above a 16-bit bytecode index, or is zero in a reserved trace that did not fill up.
// If a frame's class may be unloaded, the backtrace is instead an Object[] of that array and the mirrors to keep.
#include "vm/objects/backtrace.h"

#include <algorithm>

#include "base/text/format.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/objects/throwable.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

constexpr std::size_t kMaxDepth = 1024;
constexpr std::int32_t kReservedDepth = 64;
constexpr int kBciBits = 16;
constexpr std::uint16_t kNoBci = 0xFFFF;

Word pack(const Activation& activation) {
  return address_of(activation.method) << kBciBits | static_cast<std::uint16_t>(activation.bci);
}

TraceEntry unpack(Word packed) {
  const auto bci = static_cast<std::uint16_t>(packed);
  return {pointer_to<Method>(packed >> kBciBits), bci == kNoBci ? -1 : bci};
}

std::span<gc::Slot> slots_of(Object* backtrace) { return static_cast<Array*>(backtrace)->elements<gc::Slot>(); }

std::span<Word> words_of(Object* backtrace) {
  if (backtrace->shape().kind == gc::ShapeKind::kReferenceArray) backtrace = slots_of(backtrace).front().load();
  return static_cast<Array*>(backtrace)->elements<Word>();
}

/// Visits the roots of the frames' mortal classes, but none twice in a row.
template <typename Visit>
void for_each_keeper(std::span<const Word> words, Visit visit) {
  const gc::Slot* last = nullptr;
  for (const Word packed : words.subspan(1)) {
    gc::Slot* keeper = unpack(packed).method->holder->keeper;
    if (keeper != nullptr && std::exchange(last, keeper) != keeper) visit(*keeper);
  }
}

Object* allocate_backtrace(std::int32_t word_count, std::int32_t mirror_count) {
  Array* words = allocate_array(Type::kLong, word_count);
  if (mirror_count == 0) return words;
  const HandleScope scope;
  const Handle held(words);
  Array* backtrace = allocate_array(known::object_class.get().array_class(), 1 + mirror_count);
  slots_of(backtrace).front().store(held.get());
  return backtrace;
}

void keep_classes(Object* backtrace, std::span<const Word> words) {
  std::size_t index = 0;
  for_each_keeper(words, [&](gc::Slot& keeper) { slots_of(backtrace)[++index].store(keeper.load()); });
}

/// Writes the current thread's stack, without the frames that are making the Throwable. Returns the words used.
std::size_t capture(const Class& throwable_class, std::span<Word> words) {
  StackWalker walker(Thread::current());
  bool has_frame = walker.next();
  for (const std::string_view name : {"fillInStackTrace", "<init>"}) {
    while (has_frame && walker.activation().method->name() == name &&
           throwable_class.is_subtype_of(*walker.activation().method->holder)) {
      has_frame = walker.next();
    }
  }
  words[0] = static_cast<Word>(has_frame && walker.activation().method->is_hidden());
  std::size_t used = 1;
  for (; has_frame && used < words.size(); has_frame = walker.next()) {
    if (!walker.activation().method->is_hidden()) words[used++] = pack(walker.activation());
  }
  return used;
}

}  // namespace

void fill_in_stack_trace(Handle throwable) {
  std::array<Word, 1 + kMaxDepth> words;  // Not zeroed: most traces use little of it.
  const auto used = static_cast<std::int32_t>(capture(Class::of(throwable.get()), words));
  const auto trace = std::span(words).first(used);
  std::int32_t mirror_count = 0;
  for_each_keeper(trace, [&](gc::Slot& /*keeper*/) { ++mirror_count; });
  Object* backtrace = allocate_backtrace(used, mirror_count);
  std::ranges::copy(trace, words_of(backtrace).begin());
  if (mirror_count != 0) keep_classes(backtrace, trace);
  known::throwable_backtrace.set(throwable.get(), backtrace);
  known::throwable_depth.set(throwable.get(), used - 1);
}

void reserve_stack_trace(Handle throwable) {
  Object* backtrace = allocate_backtrace(1 + kReservedDepth, kReservedDepth);
  known::throwable_backtrace.set(throwable.get(), backtrace);
}

void fill_in_reserved_stack_trace(Object* throwable) {
  Object* backtrace = known::throwable_backtrace.get(throwable);
  const std::size_t used = capture(Class::of(throwable), words_of(backtrace));
  keep_classes(backtrace, words_of(backtrace).first(used));
  known::throwable_depth.set(throwable, static_cast<std::int32_t>(used - 1));
}

std::vector<TraceEntry> trace_of(const Thread& thread) { return trace_of(FrameWalker::of_carrier(thread)); }

std::vector<TraceEntry> trace_of(const FrameWalker& frames) {
  std::vector<TraceEntry> trace;
  for (StackWalker walker(frames); trace.size() < kMaxDepth && walker.next();) {
    const Activation& activation = walker.activation();
    if (!activation.method->is_hidden()) trace.push_back({activation.method, activation.bci});
  }
  return trace;
}

std::vector<TraceEntry> entries_of(Object* backtrace) {
  std::vector<TraceEntry> entries;
  if (backtrace == nullptr) return entries;
  entries.reserve(words_of(backtrace).size());
  for (const Word packed : words_of(backtrace).subspan(1)) {
    if (packed != 0) entries.push_back(unpack(packed));
  }
  return entries;
}

TraceEntry origin_of(Object* backtrace) {
  if (backtrace == nullptr) return {};
  const std::span<Word> words = words_of(backtrace);
  return words.size() > 1 && words[0] == 0 ? unpack(words[1]) : TraceEntry{};
}

std::string describe(const TraceEntry& entry) {
  const Method& method = *entry.method;
  const ClassFile& file = *method.holder->file;
  std::string place = "Unknown Source";
  if (method.is(Access::kNative)) {
    place = "Native Method";
  } else if (file.source_file != 0) {
    place = file.pool.utf8(file.source_file);
    if (const int line = method.line_at(entry.bci); line >= 0) place += format(":{}", line);
  }
  return to_standard_utf8(format("{}.{}({})", method.holder->java_name(), method.name(), place));
}

std::string describe_throwable(Object* throwable) {
  std::string text;
  std::vector<Object*> seen;
  for (; throwable != nullptr && !std::ranges::contains(seen, throwable);
       throwable = known::throwable_cause.get(throwable)) {
    text += (seen.empty() ? "" : "\nCaused by: ") + Class::of(throwable).java_name();
    if (Object* message = known::throwable_message.get(throwable)) text += ": " + to_standard_utf8(utf8_of(message));
    for (const TraceEntry& entry : entries_of(known::throwable_backtrace.get(throwable)))
      text += "\n\tat " + describe(entry);
    seen.push_back(throwable);
  }
  return text;
}

}  // namespace godwit::vm

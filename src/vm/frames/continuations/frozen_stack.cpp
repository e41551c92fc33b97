#include "vm/frames/continuations/frozen_stack.h"

#include <algorithm>
#include <bit>

#include "vm/code/compiled/code_sweeper.h"
#include "vm/frames/locations.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kChunk = "jdk/internal/vm/StackChunk";

constinit KnownClass chunk_class{kChunk};
constinit KnownField<Object*> continuation_chunk{"jdk/internal/vm/Continuation", "tail"};
constinit KnownField<Object*> chunk_words{kChunk, "vmWords"};
constinit KnownField<Object*> chunk_references{kChunk, "vmReferences"};
constinit KnownField<Waiter*> chunk_waiter{kChunk, "vmWaiter"};
/// Java takes a chunk to be empty if this equals `bottom`, which stays 0.
constinit KnownField<std::uint32_t> chunk_word_count{kChunk, "sp"};
constinit KnownField<std::uint32_t> chunk_reference_count{kChunk, "size"};

/// A segment ends with the frame that brings it to this length. A longer one would have more frames frozen again that
/// never ran, and a shorter one would return to C++ more often.
constexpr std::ptrdiff_t kSegmentWords = 48;
constexpr std::size_t kRegisterWords = sizeof(SavedRegisters) / kWordSize;

/// Words are numbered from the header, so 0 ends the chain.
struct Header {
  Word size : 24;
  Word first_reference : 24;
  Word keeper_count : 14;  // They follow the segment's other references.
  Word kind : 2;
};

struct FrozenReference {
  Word lock_tag : 1;
  Word next : 31;
  Word depth : 32;  // In the references, counted from their end.
};

static_assert(LockStack::kRecursive == 1);

Array* array_in(KnownField<Object*>& field, Object* chunk) { return static_cast<Array*>(field.get(chunk)); }

template <typename T>
T* last_of(Array* array, std::size_t count) {
  return array->elements<T>().last(count).data();
}

Header header_at(const Word* word) { return std::bit_cast<Header>(*word); }

/// Makes sure that `added` more elements fit before the `used` last ones. A safepoint.
template <typename T>
void reserve(Handle chunk, KnownField<Object*>& field, std::size_t used, std::size_t added) {
  constexpr std::size_t kHarmlessWaste = 512;
  const std::size_t needed = used + added;
  const Array* old = array_in(field, chunk.get());
  const std::size_t capacity = old == nullptr ? 0 : old->length;
  if (old != nullptr && needed <= capacity && capacity <= 4 * needed + kHarmlessWaste) return;

  // Many threads yield only once, so the first fit is exact.
  const auto length = static_cast<std::int32_t>(old == nullptr ? needed : needed + needed / 2);
  constexpr bool kHoldsWords = std::is_same_v<T, Word>;
  Array* fresh = kHoldsWords ? allocate_array(Type::kLong, length)
                             : allocate_array(known::object_class.get().array_class(), length);
  if (used != 0) {
    T* from = last_of<T>(array_in(field, chunk.get()), used);
    if constexpr (kHoldsWords) {
      std::copy_n(from, used, last_of<T>(fresh, used));
    } else {
      gc::copy_slots(from, last_of<T>(fresh, used), used);
    }
  }
  field.set(chunk.get(), fresh);
}

}  // namespace

// Thawing.

Object* FrozenStack::chunk_of(Object* continuation) { return continuation_chunk.get(continuation); }

Array* FrozenStack::words() const { return array_in(chunk_words, chunk_); }

std::size_t FrozenStack::word_count() const { return chunk_word_count.get(chunk_); }

SegmentKind FrozenStack::newest_kind() const {
  return static_cast<SegmentKind>(header_at(last_of<Word>(words(), word_count())).kind);
}

FrozenStack::Segment FrozenStack::thaw() {
  const std::size_t count = word_count();
  Word* segment = last_of<Word>(words(), count);
  const Header header = header_at(segment);
  auto* const end = last_of<gc::Slot>(array_in(chunk_references, chunk_), 0);
  gc::Slot* slot = end - chunk_reference_count.get(chunk_);
  for (std::size_t place = header.first_reference; place != 0; ++slot) {
    const auto reference = std::bit_cast<FrozenReference>(segment[place]);
    segment[place] = address_of(slot->load()) | reference.lock_tag;
    slot->store(nullptr);
    place = reference.next;
  }
  for (std::size_t left = header.keeper_count; left > 0; --left) (slot++)->store(nullptr);
  chunk_reference_count.set(chunk_, end - slot);
  chunk_word_count.set(chunk_, count - 1 - header.size);
  return {static_cast<SegmentKind>(header.kind), {segment + 1, static_cast<std::size_t>(header.size)}};
}

Object* FrozenStack::reference_in(Word frozen_word) const {
  if (frozen_word == 0) return nullptr;
  const std::size_t depth = std::bit_cast<FrozenReference>(frozen_word).depth;
  return last_of<gc::Slot>(array_in(chunk_references, chunk_), depth)->load();
}

std::vector<Object*> FrozenStack::locked_objects() const {
  std::vector<Object*> objects;
  if (word_count() == 0 || newest_kind() != SegmentKind::kLocks) return objects;
  const Word* segment = last_of<Word>(words(), word_count());
  for (const Word word : std::span(segment + 1, header_at(segment).size)) objects.push_back(reference_in(word));
  return objects;
}

Waiter* FrozenStack::waiter() const { return chunk_waiter.get(chunk_); }

void FrozenStack::set_waiter(Waiter* waiter) { chunk_waiter.set(chunk_, waiter); }

// Freezing.

/// Holds addresses in the stacks and no plain references, so a safepoint leaves it valid.
struct Freezer::Plan {
  struct Segment {
    SegmentKind kind;
    std::span<Word> words;
    // Where its shares of `places` and `keepers` end.
    std::size_t places_end;
    std::size_t keepers_end;
  };

  std::vector<Segment> segments;
  std::vector<Word*> places;
  std::vector<Handle> keepers;
  std::size_t word_count = 0;

  std::size_t reference_count() const { return places.size() + keepers.size(); }

  void end_segment(SegmentKind kind, std::span<Word> words) {
    segments.push_back({kind, words, places.size(), keepers.size()});
    word_count += 1 + words.size();
  }
};

Freezer::Plan& Freezer::reused_plan() {
  thread_local Plan plan;
  plan.segments.clear();
  plan.places.clear();
  plan.keepers.clear();
  plan.word_count = 0;
  return plan;
}

Freezer::Freezer(Handle continuation, const Frame& first, std::span<Word> locks)
    : continuation_(continuation), frame_(first), plan_(reused_plan()) {
  if (!locks.empty()) plan_locks(locks);
  plan_frames();
  make_room();
}

void Freezer::plan_locks(std::span<Word> locks) {
  for (Word& entry : locks) plan_.places.push_back(&entry);
  plan_.end_segment(SegmentKind::kLocks, locks);
}

void Freezer::plan_frames() {
  while (frame_.kind() != Frame::Kind::kEntry) {
    const bool has_registers = frame_.is_newest() && frame_.kind() != Frame::Kind::kNative;
    Word* const link = frame_.sp() - 1;
    Handle last_kept;
    do {
      for_each_reference(frame_, [&](Word& place) { plan_.places.push_back(&place); });
      if (Object* keeper = keeper_of(frame_); keeper != nullptr && keeper != last_kept.get()) {
        plan_.keepers.push_back(last_kept = Handle(keeper));
      }
      frame_.go_to_caller();
    } while (frame_.kind() != Frame::Kind::kEntry && frame_.sp() - link < kSegmentWords);
    plan_.end_segment(has_registers ? SegmentKind::kRegistersAndFrames : SegmentKind::kFrames,
                      {has_registers ? link - kRegisterWords : link, frame_.sp() - 1});
  }
}

void Freezer::make_room() {
  Object* existing = FrozenStack::chunk_of(continuation_.get());
  const Handle chunk(existing != nullptr ? existing : allocate_instance(chunk_class.get()));
  reserve<Word>(chunk, chunk_words, chunk_word_count.get(chunk.get()), plan_.word_count);
  reserve<gc::Slot>(chunk, chunk_references, chunk_reference_count.get(chunk.get()), plan_.reference_count());
  if (existing == nullptr) continuation_chunk.set(continuation_.get(), chunk.get());
}

FrozenStack Freezer::freeze() {
  Object* chunk = FrozenStack::chunk_of(continuation_.get());
  const std::size_t word_count = chunk_word_count.get(chunk) + plan_.word_count;
  std::size_t depth = chunk_reference_count.get(chunk) + plan_.reference_count();
  chunk_word_count.set(chunk, word_count);
  chunk_reference_count.set(chunk, depth);
  Word* copy = last_of<Word>(array_in(chunk_words, chunk), word_count);
  auto* const end = last_of<gc::Slot>(array_in(chunk_references, chunk), 0);

  std::size_t place = 0;
  std::size_t kept = 0;
  for (const Plan::Segment& segment : plan_.segments) {
    const auto number_of = [&](std::size_t index) -> Word {
      return index == segment.places_end ? 0 : 1 + plan_.places[index] - segment.words.data();
    };
    copy[0] = std::bit_cast<Word>(Header{.size = segment.words.size(),
                                         .first_reference = number_of(place),
                                         .keeper_count = segment.keepers_end - kept,
                                         .kind = static_cast<Word>(segment.kind)});
    std::ranges::copy(segment.words, copy + 1);
    for (; place < segment.places_end; ++place, --depth) {
      const Word value = *plan_.places[place];
      (end - depth)->store(LockStack::object_in(value));
      copy[number_of(place)] = std::bit_cast<Word>(
          FrozenReference{.lock_tag = value & LockStack::kRecursive, .next = number_of(place + 1), .depth = depth});
    }
    for (; kept < segment.keepers_end; ++kept, --depth) (end - depth)->store(plan_.keepers[kept].get());
    copy += 1 + segment.words.size();
  }
  return FrozenStack(chunk);
}

// Walking.

Frame FrozenFrames::next() {
  bool has_registers = false;
  while (left_in_segment_ == 0) {
    const Header header = header_at(last_of<Word>(words_.array(), left_));
    const auto kind = static_cast<SegmentKind>(header.kind);
    has_registers = kind == SegmentKind::kRegistersAndFrames;
    left_in_segment_ = kind == SegmentKind::kLocks ? 0 : header.size - (has_registers ? kRegisterWords : 0);
    left_ -= 1 + header.size - left_in_segment_;
  }
  Word* link = last_of<Word>(words_.array(), left_);
  const Frame frame(link, nullptr, has_registers);
  left_ -= frame.end() - link;
  left_in_segment_ -= frame.end() - link;
  return frame;
}

}  // namespace godwit::vm

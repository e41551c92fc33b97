// The frames of a continuation that are not on a machine stack.
//
// They are ordinary heap data, so the collector knows nothing of them: a StackChunk holds a long[] with the words of
// the frames and an Object[] with their references. Both are stacks that grow towards index 0, and are reused from one
// yield to the next.
//
//    words       | free | header: locks | header: newest frames | header: older frames | ... |
//    references  | free |   ...         |   ...                 |   ...                | ... |
//
// A segment is a copy of a stretch of the machine stack, from a return address to the end of a frame, or of the lock
// stack. Thawing takes one segment at a time, so the cost of a switch does not depend on the depth. Each word that held
// a reference says where that reference went and which word is the next such, so thawing reads no table either.
#pragma once

#include <span>
#include <vector>

#include "vm/frames/frame.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

struct Waiter;

enum class SegmentKind : std::uint8_t {
  kFrames,
  kRegistersAndFrames,  // A SavedRegisters comes first.
  kLocks,
};

/// A view of a StackChunk, valid until the next safepoint.
class FrozenStack {
 public:
  struct Segment {
    SegmentKind kind;
    std::span<Word> words;
  };

  /// Null if the continuation has never yielded, or is done.
  static Object* chunk_of(Object* continuation);

  explicit FrozenStack(Object* chunk) : chunk_(chunk) {}

  Array* words() const;
  /// How many are in use, at the end of `words()`.
  std::size_t word_count() const;
  SegmentKind newest_kind() const;

  /// Removes the newest segment. Its words are as they were before freezing, with plain references.
  Segment thaw();

  /// The reference that a word of a segment stands for.
  Object* reference_in(Word frozen_word) const;
  /// The objects of the lock stack, oldest first.
  std::vector<Object*> locked_objects() const;

  /// The place in a monitor's queues of a virtual thread that is unmounted there, or null.
  Waiter* waiter() const;
  void set_waiter(Waiter* waiter);

 private:
  Object* chunk_;
};

/// Freezes in two steps, of which only the first can fail. Each thread has one at a time.
class Freezer : Pinned {
 public:
  /// Makes room for the frames from `first` up to the nearest call from C++, and for `locks`. A safepoint. Throws
  /// OutOfMemoryError.
  Freezer(Handle continuation, const Frame& first, std::span<Word> locks);

  /// The call from C++.
  const Frame& boundary() const { return frame_; }

  /// No safepoint.
  FrozenStack freeze();

 private:
  struct Plan;

  static Plan& reused_plan();

  void plan_locks(std::span<Word> locks);
  void plan_frames();
  void make_room();

  Handle continuation_;
  Frame frame_;
  Plan& plan_;
};

/// Walks the last `count` words of a frozen stack, newest frame first, and may do so across safepoints. Nothing here
/// passes a barrier.
class FrozenFrames {
 public:
  FrozenFrames() = default;
  FrozenFrames(Handle words, std::size_t count) : words_(words), left_(count) {}

  bool is_done() const { return left_ == 0; }
  /// The frame is valid until the next safepoint.
  Frame next();

 private:
  Handle words_;
  std::size_t left_ = 0;
  std::size_t left_in_segment_ = 0;
};

}  // namespace godwit::vm

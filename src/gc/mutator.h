// The collector's part of a thread that uses the heap.
#pragma once

#include <memory>

#include "gc/object.h"

namespace godwit::gc {

class Heap;
struct MutatorState;

/// See slot.h. They change only at a safepoint, and only their low 16 bits are ever set.
struct Masks {
  Word load_bad = 0;
  Word weak_bad = 0;
  Word store_bad = 0;
  Word store_good = 0;
};

/// Memory in [top, end) is already zero, so an allocation writes only the shape and an array's length.
struct AllocationBuffer {
  Address top = 0;
  Address end = 0;
};

class Mutator : Pinned {
 public:
  // Read by generated code.
  Masks masks;
  AllocationBuffer buffer;

  explicit Mutator(Heap& heap);
  ~Mutator();

  static Mutator& current() { return *current_; }
  static Mutator* current_or_null() { return current_; }

  /// Called by the thread itself, once handshakes include it and while it holds up pauses.
  void attach();
  /// Likewise, as its last use of the heap.
  void detach();

  /// Brings the masks and the stack up to date. The thread calls it after each pause, before it uses any reference.
  /// Whoever reads a blocked thread's stack in a pause or a handshake calls it first. Cheap if nothing has changed.
  void catch_up();

  /// Returns a zeroed object with its header and length set, or null if the heap is full even after collecting.
  /// May reach a safepoint before the object exists, never after. `length` is 0 for an instance.
  Object* allocate(const Shape& shape, std::int32_t length);

  /// For a small object that the program already counts as having. It reaches no safepoint and does not fail: a full
  /// heap goes over its limit.
  Object* allocate_on_credit(const Shape& shape, std::int32_t length);

  /// Bytes that this thread has allocated.
  std::uint64_t allocated_bytes() const;

  /// For the collector alone.
  MutatorState& state() { return *state_; }

 private:
  Address allocate_slowly(std::size_t size);
  void retire_buffer();

  static inline thread_local Mutator* current_ = nullptr;

  std::unique_ptr<MutatorState> state_;
};

}  // namespace godwit::gc

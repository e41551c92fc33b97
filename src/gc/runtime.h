// All that the collector asks of a runtime. The VM implements it, and so does the toy runtime of the collector's tests.
#pragma once

#include <string_view>

#include "base/clock.h"
#include "base/function_ref.h"
#include "gc/mutator.h"

namespace godwit::gc {

/// Where the fields of java.lang.ref.Reference and SoftReference are.
struct ReferenceLayout {
  std::uint32_t referent = 0;
  std::uint32_t discovered = 0;      // Links the pending list.
  std::uint32_t next = 0;            // A FinalReference is made inactive by pointing this at itself.
  std::uint32_t soft_timestamp = 0;  // A 64-bit reading of the clock that `advance_soft_clock` sets.
};

using SlotVisitor = FunctionRef<void(Slot&)>;
/// Runs its argument in a pause of the running cycle.
using Pauser = FunctionRef<void(FunctionRef<void()>)>;

class Runtime : Pinned {
 public:
  virtual ~Runtime() = default;

  // The collector's own threads call the next two. Those threads are not mutators, and pauses do not stop them.

  /// Runs `work` while every mutator is stopped. Each of them calls `Mutator::catch_up` before it goes on.
  virtual void pause(FunctionRef<void()> work) = 0;

  /// Runs `work` once for each mutator, which has caught up: in that thread at its next poll, or in the calling thread
  /// while the mutator is blocked. Calls for different mutators may overlap. Returns when all are done.
  virtual void handshake(FunctionRef<void(Mutator&)> work) = 0;

  /// Visits each plain, non-null reference in a mutator's frames, registers and handles. Called from `catch_up` alone.
  virtual void visit_stack(Mutator& mutator, FunctionRef<void(Object*&)> visit) = 0;

  /// Runs `wait`, which does not touch the heap, with the current mutator blocked. This is a safepoint.
  virtual void block(FunctionRef<void()> wait) = 0;

  /// Valid once any Reference exists.
  virtual const ReferenceLayout& reference_layout() = 0;

  /// Sets the clock that soft references copy when they are used, in milliseconds of the monotonic clock.
  virtual void advance_soft_clock(std::int64_t millis) = 0;

  // Class unloading. A major cycle calls these, in this order, to learn which of `Heap::class_roots` are reachable.

  /// Asked in the pause that starts marking. If not, this cycle takes all class roots to be strong.
  virtual bool may_unload() { return true; }

  /// Visits the roots of the classes and code that a mutator is running. Called from `catch_up` alone.
  virtual void visit_stack_classes(Mutator& /*mutator*/, SlotVisitor /*visit*/) {}

  /// Visits the roots that live as long as this object does, whose shape `owns_roots`.
  virtual void visit_owned_roots(Object& /*owner*/, SlotVisitor /*visit*/) {}

  /// Visits the roots of compiled code, once all else is marked.
  virtual void visit_code_roots(FunctionRef<bool(Slot&)> /*is_marked*/, SlotVisitor /*visit*/) {}

  /// Frees what the cleared roots stood for. Returns whether another major cycle would free more.
  virtual bool unload(Pauser /*pause*/) { return false; }
};

}  // namespace godwit::gc

// Soft, weak, final and phantom references, and the weak roots.
//
// The marker *discovers* a Reference whose referent is not yet marked, and does not follow the referent. Once marks are
// final, a weak load of a dead referent already gives null, so the slots can be cleared at leisure. Minor cycles do
// this too, for a young Reference to a young referent; from an old Reference the referent is a remembered slot like any
// other, and waits for a major cycle.
#pragma once

#include <vector>

#include "gc/cycle/plan.h"
#include "gc/heap_state.h"

namespace godwit::gc {

class ReferenceProcessor : Pinned {
 public:
  ReferenceProcessor(HeapState& heap, Runtime& runtime) : heap_(heap), runtime_(runtime) {}

  // The steps of a cycle, in order.

  /// `free_bytes` is what the previous cycle left: the more there is, the longer an unused soft referent may stay.
  void prepare(const Plan& plan, std::size_t free_bytes);
  /// Returns the referent's slot if the marker is to leave it alone, and else null.
  Slot* discover(Object& reference);
  /// Visits the referents of the FinalReferences discovered since the last call.
  void visit_new_final_referents(FunctionRef<void(Slot&)> visit);
  void clear_dead();
  /// By ReferenceKind. Until relocation begins.
  std::array<std::size_t, 5> cleared_counts() const;
  /// Comes after relocation has begun: until then a finalizer would find live referents dead.
  void enqueue();

  // For the Reference Handler thread.
  Slot& pending_list() { return pending_list_; }
  bool has_pending() { return address_in(raw(pending_list_).load()) != 0; }
  void wait_for_pending();

 private:
  Slot& field(Object& reference, std::uint32_t ReferenceLayout::* offset) {
    return reference.at<Slot>(runtime_.reference_layout().*offset);
  }
  bool is_held_strongly(Object& reference);
  bool clear_if_dead(Slot& slot, Strength strength);
  void store(Slot& slot, Address value);

  HeapState& heap_;
  Runtime& runtime_;
  const std::int64_t first_millis_ = monotonic_now() / kNanosPerMilli;
  std::int64_t soft_clock_ = first_millis_;
  std::int64_t keep_soft_since_ = 0;
  std::vector<Object*> cleared_;  // At their addresses before relocation.
  Slot pending_list_;

  Mutex lock_{LockRank::kLeaf};
  Condition enqueued_;
  std::vector<Object*> discovered_ GW_GUARDED_BY(lock_);
  std::vector<Object*> new_finals_ GW_GUARDED_BY(lock_);  // Also in `discovered_`.
};

}  // namespace godwit::gc

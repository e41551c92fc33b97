// What is freed together with a mortal class, a loader or a piece of compiled code.
#pragma once

#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/mutex.h"
#include "gc/runtime.h"

namespace godwit::vm {

/// Class roots (see gc/heap.h) with one owner, which shows them to the collector for as long as it needs them.
class OwnedRoots : Pinned {
 public:
  OwnedRoots() = default;
  ~OwnedRoots();

  /// Any mutator may add a root at any time. No safepoint.
  gc::Slot* add(gc::Object* value);
  void for_each(gc::SlotVisitor visit) const;

 private:
  mutable Mutex lock_{LockRank::kLeaf};
  std::vector<gc::Slot*> slots_ GW_GUARDED_BY(lock_);
};

/// Of a mortal class. Any other keeps its metadata with its loader, and its roots among the strong ones.
struct Belongings {
  OwnedRoots roots;
  Mutex lock{LockRank::kLeaf};
  std::unique_ptr<Arena> arena GW_GUARDED_BY(lock);
  std::size_t counted_bytes = 0;  // By `note_mortal_metadata`.
};

}  // namespace godwit::vm

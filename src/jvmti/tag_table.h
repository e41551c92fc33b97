// One environment's tags. An object is held weakly and found by its identity hash, so moving it costs nothing here.
#pragma once

#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "base/mutex.h"
#include "gc/slot.h"

namespace godwit::jvmti {

/// For running threads. No method reaches a safepoint.
class TagTable {
 public:
  using Tag = std::int64_t;

  /// 0 for none, as in the next.
  Tag get(gc::Object* object);
  void set(gc::Object* object, Tag tag);

  /// Visits the live objects whose tags `choose` picks.
  void for_each(FunctionRef<bool(Tag)> choose, FunctionRef<void(gc::Object*, Tag)> visit);

  /// Forgets the objects that have died, and returns their tags.
  std::vector<Tag> remove_dead();
  void clear();

 private:
  struct Entry {
    gc::Slot* object;
    Tag tag;
  };
  using Entries = std::unordered_multimap<std::uint32_t, Entry>;

  Entries::iterator find(gc::Object* object) GW_REQUIRES(lock_);
  Entries::iterator erase(Entries::iterator entry) GW_REQUIRES(lock_);

  Mutex lock_{LockRank::kAgents};
  Entries entries_ GW_GUARDED_BY(lock_);
};

}  // namespace godwit::jvmti

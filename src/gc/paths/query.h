// A request for the paths from the roots to some objects: see `Heap::find_paths`.
#pragma once

#include <span>

#include "base/clock.h"
#include "gc/paths/edge_store.h"
#include "gc/runtime.h"

namespace godwit::gc {

struct FoundPaths {
  /// One for each target. Null if it was not strongly reachable, or if the deadline came first.
  std::span<const Edge* const> chains;
  bool is_complete;
  /// Reads a slot as it was when the search began, in a thread that has no barriers.
  FunctionRef<Object*(Slot&)> load;
};

class PathQuery : Pinned {
 public:
  /// Weak roots, which nobody stores to or releases until the search is over.
  std::span<Slot* const> targets;
  /// How long the search may take, once it has begun.
  Nanos time_limit = std::numeric_limits<Nanos>::max();

  /// Visits what `Runtime::visit_stack` does, and gives each root a name. Returns one for the classes of its frames.
  /// Called as that is, so in many threads at once.
  virtual Word name_stack_roots(Mutator& mutator, FunctionRef<void(Object*, Word name)> visit) = 0;

  /// These two make some of the strong roots count as references of an object whose shape `owns_roots`.
  virtual bool is_static_field(const Slot& /*root*/) { return false; }
  virtual void visit_static_fields(Object& /*owner*/, SlotVisitor /*visit*/) {}

  /// In the collector's thread. No object moves or is freed, and no class is unloaded, until it returns.
  virtual void report(const FoundPaths& paths) = 0;

 protected:
  PathQuery() = default;
  ~PathQuery() = default;
};

}  // namespace godwit::gc

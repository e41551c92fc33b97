// Chains from objects to their roots, in normalised form.
//
// A chain of up to 200 objects is whole. A longer one has the 100 nearest the object, the 100 nearest the root, and
// between them one edge that says how many were left out:
//
//    object <- 99 holders  <- skip -  99 holders <- first object <- root
//    \___ leak context __/            \______ root context _____/
//
// Chains share an edge whenever all that lies above it is the same for both. So they share their root contexts, and
// a leak context is shared by those that skip at the same depth.
#pragma once

#include <map>

#include "gc/slot.h"

namespace godwit::gc {

/// Where a path begins.
struct Root {
  enum class Kind : std::uint8_t { kRuntime, kNative, kStack };

  Kind kind;
  Word key;  // The address of a slot of that RootStore, or the name that the PathQuery gave a stack's root.
};

/// An object on a path, as the search reports it. It leaves out those that no normalised chain can need.
struct Waypoint {
  Object* object;
  std::size_t depth;                // How many objects lie between it and the root.
  const Waypoint* above = nullptr;  // The nearest one that was not left out.
  const Slot* slot = nullptr;       // By which `above` refers to the object, if it does so directly.
  const Waypoint* gate = nullptr;   // The first on its path that is beyond the root context.
  Root root{};
};

struct Edge {
  Object* object;
  const Edge* holder;   // Null if the root itself refers to the object.
  const Slot* slot;     // By which the path leaves the holder. It may be a class root, outside the heap.
  std::size_t skipped;  // Objects between the holder and this one.
  Root root;
};

class EdgeStore : Pinned {
 public:
  static constexpr std::size_t kContext = 100;

  /// Returns the chain's first edge. Takes time in proportion to the edges that it adds.
  const Edge& add(const Waypoint& target);

  std::size_t size() const { return edges_.size(); }

 private:
  /// An object, and the depth at which its chain skips; 0 if there is no skip above it.
  using Key = std::pair<const Object*, std::size_t>;

  std::map<Key, Edge> edges_;
};

}  // namespace godwit::gc

#include "gc/paths/edge_store.h"

#include <vector>

namespace godwit::gc {

const Edge& EdgeStore::add(const Waypoint& target) {
  const std::size_t cut = target.depth < 2 * kContext ? 0 : target.depth + 1 - kContext;
  const auto key_of = [&](const Waypoint& point) { return Key(point.object, point.depth < cut ? 0 : cut); };
  const auto skips_at = [&](const Waypoint& point) { return cut != 0 && point.depth == cut; };

  std::vector<const Waypoint*> missing;
  const Waypoint* point = &target;
  for (; point != nullptr && !edges_.contains(key_of(*point));
       point = (skips_at(*point) ? point->gate : point)->above) {
    missing.push_back(point);
  }

  const Edge* edge = point == nullptr ? nullptr : &edges_.at(key_of(*point));
  for (; !missing.empty(); missing.pop_back()) {
    const Waypoint& next = *missing.back();
    const Edge added{.object = next.object,
                     .holder = edge,
                     .slot = skips_at(next) ? next.gate->slot : next.slot,
                     .skipped = skips_at(next) ? cut - kContext : 0,
                     .root = next.root};
    edge = &edges_.emplace(key_of(next), added).first->second;
  }
  return *edge;
}

}  // namespace godwit::gc

// The search for paths and its edge store, against a plain breadth-first search of a model of the graph.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "gc/mutator_state.h"
#include "gc/paths/query.h"
#include "toy_runtime.h"

namespace godwit::gc::toy {
namespace {

constexpr std::int64_t kNone = -1;
constexpr std::size_t kContext = EdgeStore::kContext;

/// Nodes are numbered by their ids.
struct Model {
  std::vector<std::array<std::int64_t, 3>> edges;
  std::vector<std::int64_t> roots;

  /// kNone for a node that cannot be reached.
  std::vector<std::int64_t> distances_from(const std::vector<std::int64_t>& starts) const {
    std::vector<std::int64_t> distances(edges.size(), kNone);
    std::deque<std::int64_t> queue(starts.begin(), starts.end());
    for (const std::int64_t start : starts) distances[start] = 0;
    for (; !queue.empty(); queue.pop_front()) {
      for (const std::int64_t next : edges[queue.front()]) {
        if (next == kNone || distances[next] != kNone) continue;
        distances[next] = distances[queue.front()] + 1;
        queue.push_back(next);
      }
    }
    return distances;
  }
};

/// Most edges lead to one of the next `reach` nodes, so a small reach makes a deep graph.
Model random_model(std::mt19937_64& random, std::int64_t size, std::int64_t reach) {
  Model model{.edges = {}, .roots = {0, static_cast<std::int64_t>(random() % (size / 4))}};
  for (std::int64_t id = 0; id < size; ++id) {
    const auto ahead = [&] { return std::min<std::int64_t>(id + 1 + random() % reach, size - 1); };
    const auto behind = static_cast<std::int64_t>(random() % (id + 1));
    model.edges.push_back({ahead(), random() % 2 == 0 ? ahead() : kNone, random() % 2 == 0 ? behind : kNone});
  }
  return model;
}

class Query final : public PathQuery {
 public:
  Query(World& world, std::function<void(const FoundPaths&)> check) : world_(world), check_(std::move(check)) {}

  void add_target(Object* object) {
    slots_.push_back(world_.heap.weak_roots().allocate(object));
    targets = slots_;
  }

  Word name_stack_roots(Mutator& mutator, FunctionRef<void(Object*, Word)> visit) override {
    Word position = 0;
    world_.visit_stack(mutator, [&](Object*& object) { visit(object, position++); });
    return position;
  }

  void report(const FoundPaths& paths) override { check_(paths); }

 private:
  World& world_;
  std::function<void(const FoundPaths&)> check_;
  std::vector<Slot*> slots_;
};

std::int64_t id_of(const Object* object) { return static_cast<const Node*>(object)->id; }

/// Returns the roots' slots. Nothing else holds the nodes.
std::vector<Slot*> build(World& world, Thread& thread, const Model& model, std::span<const std::int64_t> targets,
                         Query& query) {
  Array*& table = thread.hold(thread.new_array(shapes().slots, model.edges.size()));
  const auto node = [&](std::int64_t id) { return id == kNone ? nullptr : table->elements<Slot>()[id].load(); };
  for (std::size_t id = 0; id < model.edges.size(); ++id) {
    Node* made = thread.new_node(static_cast<std::int64_t>(id));
    table->elements<Slot>()[id].store(made);
  }
  for (std::int64_t id = 0; id < std::ssize(model.edges); ++id) {
    for (int edge = 0; edge < 3; ++edge) static_cast<Node*>(node(id))->edges[edge].store(node(model.edges[id][edge]));
  }
  for (const std::int64_t id : targets) query.add_target(node(id));
  std::vector<Slot*> roots;
  roots.reserve(model.roots.size());
  for (const std::int64_t id : model.roots) roots.push_back(world.heap.strong_roots().allocate(node(id)));
  table = nullptr;
  return roots;
}

void check_edge(const Model& model, const Edge& edge) {
  const Node& holder = *static_cast<Node*>(edge.holder->object);
  const std::int64_t next = model.edges[holder.id].at(edge.slot - holder.edges.data());
  ASSERT_NE(next, kNone);
  if (edge.skipped == 0) {
    EXPECT_EQ(next, id_of(edge.object));
  } else {
    EXPECT_EQ(model.distances_from({next})[id_of(edge.object)], edge.skipped);
  }
}

/// Returns the root's id.
std::int64_t check_chain(const Model& model, const Edge& first, std::size_t distance) {
  std::size_t length = 1;
  const Edge* edge = &first;
  for (; edge->holder != nullptr; edge = edge->holder, ++length) {
    check_edge(model, *edge);
    const bool must_skip = length == kContext && distance >= 2 * kContext;
    EXPECT_EQ(edge->skipped, must_skip ? distance + 1 - 2 * kContext : 0);
    EXPECT_EQ(edge->root.key, first.root.key);
  }
  EXPECT_EQ(length, std::min(distance + 1, 2 * kContext));
  return id_of(edge->object);
}

/// Two edges for one object must differ in what they skip above it.
void check_sharing(std::span<const Edge* const> chains) {
  std::map<std::pair<Object*, std::size_t>, const Edge*> seen;
  for (const Edge* chain : chains) {
    std::size_t skipped_above = 0;
    for (const Edge* edge = chain; edge != nullptr; edge = edge->holder) skipped_above += edge->skipped;
    for (const Edge* edge = chain; edge != nullptr; skipped_above -= edge->skipped, edge = edge->holder) {
      ASSERT_EQ(seen.try_emplace({edge->object, skipped_above}, edge).first->second, edge);
    }
  }
}

/// Cuts every edge that it can reach, and keeps the nodes only in its own stack.
void wreck(Thread& thread, std::span<Slot* const> roots, const std::atomic<bool>& is_done) {
  std::deque<Node**> work;
  for (Slot* root : roots) work.push_back(&thread.hold(static_cast<Node*>(root->exchange(nullptr))));
  for (; !work.empty() && !is_done; work.pop_front()) {
    if (*work.front() == nullptr) continue;
    for (Slot& edge : (*work.front())->edges) {
      work.push_back(&thread.hold(static_cast<Node*>(edge.load())));
      edge.store(nullptr);
    }
    thread.poll();
  }
}

void check_random_graph(std::uint64_t seed, bool is_wrecked) {
  SCOPED_TRACE(seed);
  std::mt19937_64 random(seed);
  const Model model = random_model(random, 200 + random() % 2000, std::array{1, 2, 5, 300}[seed % 4]);
  const std::vector<std::int64_t> distances = model.distances_from(model.roots);
  std::vector<std::int64_t> targets(20);
  for (std::int64_t& target : targets) target = random() % model.edges.size();
  for (int count = 0; count < 10; ++count) targets.push_back(std::max<std::int64_t>(targets[0] - count, 0));

  World world({.max_size = 16 * kMiB, .stress = seed % 3 == 0, .verify = true});
  Thread thread(world);
  std::vector<Slot*> roots;
  std::atomic<bool> is_done = false;
  Query query(world, [&](const FoundPaths& paths) {
    is_done = true;
    EXPECT_TRUE(paths.is_complete);
    for (std::size_t index = 0; index < targets.size(); ++index) {
      const Edge* chain = paths.chains[index];
      ASSERT_EQ(chain != nullptr, distances[targets[index]] != kNone);
      if (chain == nullptr) continue;
      EXPECT_EQ(id_of(chain->object), targets[index]);
      const std::int64_t first = check_chain(model, *chain, distances[targets[index]]);
      EXPECT_EQ(first, model.roots.at(std::ranges::find(roots, pointer_to<Slot>(chain->root.key)) - roots.begin()));
    }
    check_sharing(paths.chains);
  });
  roots = build(world, thread, model, targets, query);

  world.run_threads(is_wrecked ? 2 : 1, [&](Thread& self, int number) {
    if (number == 0) {
      EXPECT_TRUE(world.heap.find_paths(query));
      return;
    }
    while (!is_done && self.state().heap.snapshot == nullptr) self.poll();
    self.poll();
    wreck(self, roots, is_done);
  });
  EXPECT_TRUE(is_done);
}

TEST(Paths, AreShortestAndNormalisedOnRandomGraphs) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) check_random_graph(seed, false);
}

TEST(Paths, AreThoseOfTheStartWhateverTheProgramOverwrites) {
  for (std::uint64_t seed = 100; seed < 124; ++seed) check_random_graph(seed, true);
}

TEST(Paths, SkipExactlyFromTheTwoHundredAndFirstObjectOn) {
  Model list{.edges = {}, .roots = {0}};
  for (std::int64_t id = 0; id < 1006; ++id) list.edges.push_back({id == 1005 ? kNone : id + 1, kNone, kNone});
  const std::array<std::int64_t, 8> targets{0, 99, 100, 198, 199, 200, 201, 1005};
  World world({.max_size = 16 * kMiB});
  Thread thread(world);
  Query query(world, [&](const FoundPaths& paths) {
    for (std::size_t index = 0; index < targets.size(); ++index)
      check_chain(list, *paths.chains[index], targets[index]);
  });
  build(world, thread, list, targets, query);
  EXPECT_TRUE(world.heap.find_paths(query));
}

TEST(Paths, GoThroughAWideArrayToAStack) {
  constexpr std::size_t kLength = 200'000;
  World world({.max_size = 64 * kMiB});
  Thread thread(world);
  Array*& array = thread.hold(thread.new_array(shapes().slots, kLength));
  Node*& leaf = thread.hold(thread.new_node(-1));
  for (std::size_t index = 0; index < kLength; ++index) {
    Node* node = thread.new_node(static_cast<std::int64_t>(index));
    array->elements<Slot>()[index].store(node);
  }
  static_cast<Node*>(array->elements<Slot>().back().load())->edges[2].store(leaf);
  Query query(world, [&](const FoundPaths& paths) {
    const Edge& element = *paths.chains[0]->holder;
    EXPECT_EQ(id_of(element.object), kLength - 1);
    EXPECT_EQ(element.slot, &static_cast<Array*>(element.holder->object)->elements<Slot>().back());
    EXPECT_EQ(element.root.kind, Root::Kind::kStack);
  });
  query.add_target(std::exchange(leaf, nullptr));
  EXPECT_TRUE(world.heap.find_paths(query));
}

TEST(Paths, DoNotGoThroughAReferent) {
  World world({.max_size = 16 * kMiB});
  Thread thread(world);
  Node*& node = thread.hold(thread.new_node(1));
  thread.hold(thread.new_reference(shapes().soft, node));
  Query query(world, [](const FoundPaths& paths) { EXPECT_EQ(paths.chains[0], nullptr); });
  query.add_target(std::exchange(node, nullptr));
  EXPECT_TRUE(world.heap.find_paths(query));
}

TEST(Paths, AreIncompleteWhenTimeRunsOutAndAbsentWithoutACollector) {
  for (const bool collects : {true, false}) {
    World world({.max_size = 16 * kMiB, .collects = collects});
    Thread thread(world);
    Node*& holder = thread.hold(thread.new_node(1));
    holder->edges[0].store(thread.new_node(2));
    Query query(world, [](const FoundPaths& paths) { EXPECT_FALSE(paths.is_complete); });
    query.add_target(holder->edges[0].load());
    query.time_limit = 0;
    EXPECT_EQ(world.heap.find_paths(query), collects);
  }
}

}  // namespace
}  // namespace godwit::gc::toy

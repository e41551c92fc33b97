// A mutator acts at one exact point of a cycle: the collector waits for it in the listener for a phase's end.
#include <gtest/gtest.h>

#include "gc/events.h"
#include "toy_runtime.h"

namespace godwit::gc::toy {
namespace {

class Phases : public testing::Test {
 protected:
  void collect_with(std::string_view phase, const std::function<void()>& action) {
    static std::function<void(std::string_view)> on_phase;
    int actions = 0;
    on_phase = [&](std::string_view name) {
      if (name == phase && actions++ == 0) world.run_threads(1, [&](Thread& /*thread*/, int /*number*/) { action(); });
    };
    const auto listener = [](const PhaseEnded& event) { on_phase(event.name); };
    Channel<PhaseEnded>::subscribe(listener);
    world.heap.collect();
    Channel<PhaseEnded>::unsubscribe(listener);
    EXPECT_GT(actions, 0);
  }

  Slot* root(Object* object) { return world.heap.strong_roots().allocate(object); }
  static Slot& referent_of(Slot* root) { return static_cast<Reference*>(root->load())->referent; }
  static Node* node_in(Slot& slot) { return static_cast<Node*>(slot.load()); }

  /// Makes a node with a child, and leaves neither on the stack.
  void make_pair(const std::function<void(Node* const& parent, Node* const& child)>& use) {
    Node*& child = thread.hold(thread.new_node(2));
    Node*& parent = thread.hold(thread.new_node(1));
    parent->edges[0].store(child);
    use(parent, child);
    parent = child = nullptr;
  }

  World world{{.max_size = 8 * kMiB, .verify = true}};
  Thread thread{world};
};

TEST_F(Phases, AWeakLoadJustBeforeMarkingEndsRevivesWhatOnlyAFinalizerReached) {
  Slot* to_parent = nullptr;
  Slot* to_child = nullptr;
  make_pair([&](Node* const& parent, Node* const& child) {
    root(thread.new_reference(shapes().final, parent));
    to_parent = root(thread.new_reference(shapes().weak, parent));
    to_child = root(thread.new_reference(shapes().weak, child));
  });
  collect_with("Concurrent Mark", [&] { EXPECT_NE(referent_of(to_parent).load_weak(Strength::kWeak), nullptr); });
  EXPECT_FALSE(world.heap.has_pending_references());
  EXPECT_NE(referent_of(to_child).peek_weak(Strength::kWeak), nullptr);
}

TEST_F(Phases, APeekRevivesNothing) {
  Slot* weak = nullptr;
  make_pair([&](Node* const& parent, Node* const& /*child*/) { weak = world.heap.weak_roots().allocate(parent); });
  collect_with("Pause Mark Start", [&] { EXPECT_NE(weak->peek_weak(Strength::kPhantom), nullptr); });
  EXPECT_EQ(weak->peek_weak(Strength::kPhantom), nullptr);
}

TEST_F(Phases, ADeadReferentReadsAsNullBeforeItIsCleared) {
  Slot* weak = nullptr;
  Slot* finalizable = nullptr;
  make_pair([&](Node* const& parent, Node* const& child) {
    root(thread.new_reference(shapes().final, child));
    weak = world.heap.weak_roots().allocate(parent);
    finalizable = world.heap.weak_roots().allocate(child);
  });
  collect_with("Pause Mark End", [&] {
    EXPECT_EQ(weak->load_weak(Strength::kPhantom), nullptr);
    EXPECT_EQ(finalizable->load_weak(Strength::kWeak), nullptr);
    EXPECT_NE(finalizable->load_weak(Strength::kPhantom), nullptr);
  });
}

TEST_F(Phases, AnObjectMovedToANewRootDuringMarkingSurvives) {
  Slot* from = nullptr;
  make_pair([&](Node* const& parent, Node* const& /*child*/) { from = root(parent); });
  Slot* holder = root(nullptr);
  collect_with("Pause Mark Start", [&] {
    Node* fresh = static_cast<Thread&>(Mutator::current()).new_node(3);  // The marker will not scan it.
    fresh->edges[0].store(node_in(*from)->edges[0].exchange(nullptr));
    holder->store(fresh);
  });
  EXPECT_EQ(node_in(node_in(*holder)->edges[0])->id, 2);
}

TEST_F(Phases, AMutatorMovesWhatItMeetsBeforeTheCollectorDoes) {
  Slot* slot = root(thread.new_node(1));
  const Address before = address_of(slot->load());
  collect_with("Pause Relocate Start", [&] {
    EXPECT_NE(address_of(slot->load()), before);
    node_in(*slot)->id = 5;
  });
  EXPECT_EQ(node_in(*slot)->id, 5);
}

TEST_F(Phases, APinStillHoldsAfterItsRegionWasChosen) {
  Slot* slot = root(thread.new_node(1));
  const Address before = address_of(slot->load());
  collect_with("Concurrent Select Relocation Set", [&] { world.heap.pin(slot->load()); });
  EXPECT_EQ(address_of(slot->load()), before);
  world.heap.unpin(slot->load());
  world.heap.collect();
  EXPECT_EQ(node_in(*slot)->id, 1);
}

}  // namespace
}  // namespace godwit::gc::toy

#include <gtest/gtest.h>

#include <set>

#include "toy_runtime.h"

namespace godwit::gc::toy {
namespace {

class References : public testing::Test {
 protected:
  Reference*& refer(const Shape& shape) { return thread.hold(thread.new_reference(shape, node)); }

  static Object* peek(Reference* reference) { return reference->referent.peek_weak(Strength::kPhantom); }

  std::multiset<Object*> take_pending() {
    std::multiset<Object*> pending;
    for (Object* link = world.heap.take_pending_references(); link != nullptr;) {
      pending.insert(link);
      link = static_cast<Reference*>(link)->discovered.exchange(nullptr);
    }
    return pending;
  }

  static std::multiset<Object*> just(std::initializer_list<Object*> references) { return references; }

  Counts counts;
  World world{{.max_size = 8 * kMiB, .verify = true}};
  Thread thread{world};
  Node*& node = thread.hold(thread.new_node(42));
};

TEST_F(References, FollowALiveReferentAndAreClearedWithADeadOne) {
  Reference*& weak = refer(shapes().weak);
  Reference*& phantom = refer(shapes().phantom);
  Slot* root = world.heap.weak_roots().allocate(node);
  for (int cycle = 0; cycle < 3; ++cycle) world.heap.collect();
  EXPECT_EQ(weak->referent.load_weak(Strength::kWeak), node);
  EXPECT_EQ(peek(phantom), node);
  EXPECT_EQ(root->load_weak(Strength::kPhantom), node);
  EXPECT_FALSE(world.heap.has_pending_references());

  node = nullptr;
  world.heap.collect();
  EXPECT_EQ(weak->referent.load_weak(Strength::kWeak), nullptr);
  EXPECT_EQ(peek(phantom), nullptr);
  EXPECT_EQ(root->load_weak(Strength::kPhantom), nullptr);
  world.heap.collect();  // The list itself must survive.
  EXPECT_EQ(take_pending(), just({weak, phantom}));
}

TEST_F(References, ThatDieYoungAreClearedByAMinorCycle) {
  Reference*& weak = refer(shapes().weak);
  Slot* root = world.heap.weak_roots().allocate(std::exchange(node, nullptr));
  churn_until(thread, [] { return Counts::minors > 0; });
  EXPECT_EQ(peek(weak), nullptr);
  EXPECT_EQ(root->peek_weak(Strength::kPhantom), nullptr);
  EXPECT_EQ(Counts::majors, 0);
}

TEST_F(References, ClearedByTheProgramAreNotEnqueued) {
  refer(shapes().weak)->referent.clear_weak();
  node = nullptr;
  world.heap.collect();
  EXPECT_FALSE(world.heap.has_pending_references());
}

TEST_F(References, AFinalizerComesAfterWeakAndBeforePhantom) {
  Node* child = thread.new_node(43);
  node->edges[0].store(child);
  Reference*& weak = refer(shapes().weak);
  Reference*& final = refer(shapes().final);
  Reference*& phantom = refer(shapes().phantom);
  node = nullptr;
  world.heap.collect();
  EXPECT_EQ(take_pending(), just({weak, final}));
  EXPECT_EQ(final->next.load(), final);

  world.heap.collect();
  EXPECT_FALSE(world.heap.has_pending_references());
  auto* finalized = static_cast<Node*>(final->referent.exchange(nullptr));
  EXPECT_EQ(peek(phantom), finalized);
  EXPECT_EQ(static_cast<Node*>(finalized->edges[0].load())->id, 43);

  world.heap.collect();
  EXPECT_EQ(take_pending(), just({phantom}));
}

TEST_F(References, SoftOnesLastUntilTheHeapIsFull) {
  Reference*& soft = refer(shapes().soft);
  Reference*& weak = refer(shapes().weak);
  Array* ballast = thread.new_array(shapes().bytes, 5 * kMiB);
  std::exchange(node, nullptr)->edges[0].store(ballast);
  world.heap.collect();
  EXPECT_GT(world.soft_clock, 0);
  EXPECT_NE(peek(soft), nullptr);
  EXPECT_EQ(peek(weak), peek(soft));

  EXPECT_NE(thread.new_array(shapes().bytes, 5 * kMiB), nullptr);
  EXPECT_EQ(peek(soft), nullptr);
  world.heap.wait_for_pending_references();
  EXPECT_EQ(take_pending(), just({soft, weak}));
}

}  // namespace
}  // namespace godwit::gc::toy

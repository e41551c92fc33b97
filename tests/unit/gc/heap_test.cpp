#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>

#include "gc/mutator_state.h"
#include "toy_runtime.h"

namespace godwit::gc::toy {
namespace {

/// Pushes nodes until there are `limit` or the heap is full, and returns how many.
std::int64_t grow_list(Thread& thread, Node*& head, std::int64_t limit) {
  for (std::int64_t count = 0; count < limit; ++count) {
    Node* node = thread.new_node(count + 1);
    if (node == nullptr) return count;
    node->edges[0].store(std::exchange(head, node));
  }
  return limit;
}

bool counts_down(Node* node, std::int64_t from) {
  for (; node != nullptr; node = static_cast<Node*>(node->edges[0].load())) {
    if (node->id != from--) return false;
  }
  return from == 0;
}

TEST(Heap, CollectingMovesWhatIsLiveAndFreesTheRest) {
  const Counts counts;
  World world({.max_size = 64 * kMiB, .verify = true});
  Thread thread(world);
  Node*& kept = thread.hold(thread.new_node(7));
  kept->status = 12345;
  const Address before = address_of(kept);
  for (int count = 0; count < 4000; ++count) thread.new_array(shapes().bytes, 1008);
  EXPECT_EQ(thread.allocated_bytes(), sizeof(Node) + 4000 * kKiB);
  EXPECT_GE(world.heap.used(), 4000 * kKiB);

  world.heap.collect();
  EXPECT_NE(address_of(kept), before);
  EXPECT_EQ(kept->id, 7);
  EXPECT_EQ(kept->status, 12345U);
  EXPECT_EQ(world.heap.used(), sizeof(Node));
  EXPECT_EQ(Counts::majors, 1);
  EXPECT_EQ(Counts::pauses, 4);
}

TEST(Heap, AFixedTriggerStartsACycleWhereThePacerWouldNot) {
  const Counts counts;
  World world({.max_size = 256 * kMiB, .workers = 3, .fixed_trigger = 1 * kMiB, .verify = true});
  Thread thread(world);
  Node*& head = thread.hold<Node>(nullptr);
  const std::int64_t length = grow_list(thread, head, 2 * kMiB / sizeof(Node));
  while (Counts::minors == 0) thread.poll();
  EXPECT_TRUE(counts_down(head, length));
}

TEST(Heap, MarksADeepListAndAHugeArray) {
  constexpr std::int64_t kDepth = 1'000'000;
  World world({.max_size = 256 * kMiB, .processors = 2});
  Thread thread(world);
  Node*& head = thread.hold<Node>(nullptr);
  ASSERT_EQ(grow_list(thread, head, kDepth), kDepth);
  Array*& array = thread.hold(thread.new_array(shapes().slots, kDepth));
  for (std::int64_t index = 0; index < kDepth; index += 7) {
    Node* node = thread.new_node(index);
    array->elements<Slot>()[index].store(node);
  }
  world.heap.collect();
  EXPECT_TRUE(counts_down(head, kDepth));
  for (std::int64_t index = 0; index < kDepth; index += 7) {
    ASSERT_EQ(static_cast<Node*>(array->elements<Slot>()[index].load())->id, index);
  }
}

// Otherwise the first pass over it would wait for huge pages while it holds up pauses.
TEST(Heap, ALargeArrayIsTouchedBeforeItIsHandedOut) {
  World world({.max_size = 64 * kMiB});
  Thread thread(world);
  const Address array = address_of(thread.new_array(shapes().bytes, 8 * kMiB));
  for (std::size_t offset = 0; offset <= 8 * kMiB; offset += 2 * kMiB) {
    unsigned char residence = 0;
    ASSERT_EQ(mincore(pointer_to<void>(array + offset), 1, &residence), 0);
    EXPECT_EQ(residence & 1, 1) << offset;
  }
}

TEST(Heap, RemembersTheFirstStoreIntoAPromotedObject) {
  const Counts counts;
  World world({.max_size = 8 * kMiB, .verify = true});
  Thread thread(world);
  Array*& moved = thread.hold(thread.new_array(shapes().slots, 10));
  Array*& in_place = thread.hold(thread.new_array(shapes().slots, 50'000));
  for (int index = 0; index < 4; ++index) {
    world.heap.collect();
    for (Array** array : {&moved, &in_place}) {
      Node* node = thread.new_node(index);
      (*array)->elements<Slot>()[index].store(node);
    }
    const int minors = Counts::minors;
    churn_until(thread, [&] { return Counts::minors > minors; });
  }
  for (int index = 0; index < 4; ++index) {
    for (Array* array : {moved, in_place}) {
      EXPECT_EQ(static_cast<Node*>(array->elements<Slot>()[index].load())->id, index);
    }
  }
}

TEST(Heap, AStaleColourDoesNotFailAComparison) {
  World world({.max_size = 8 * kMiB});
  Thread thread(world);
  Node*& node = thread.hold(thread.new_node(1));
  EXPECT_EQ(node->edges[0].compare_and_exchange(nullptr, node), nullptr);
  node->edges[1].store(nullptr);
  world.heap.collect();
  EXPECT_EQ(node->edges[0].compare_and_exchange(node, nullptr), node);
  EXPECT_EQ(node->edges[0].load(), nullptr);
  EXPECT_EQ(node->edges[1].compare_and_exchange(nullptr, node), nullptr);
  EXPECT_EQ(node->edges[1].compare_and_exchange(nullptr, nullptr), node);
}

TEST(Heap, APinnedObjectStaysUntilItsLastUnpin) {
  World world({.max_size = 8 * kMiB, .verify = true});
  Thread thread(world);
  Node*& node = thread.hold(thread.new_node(1));
  const Address before = address_of(node);
  world.heap.pin(node);
  world.heap.pin(node);
  for (int pins = 2; pins > 0; --pins) {
    world.heap.collect();
    EXPECT_EQ(address_of(node), before);
    world.heap.unpin(node);
  }
  world.heap.collect();
  EXPECT_NE(address_of(node), before);
  EXPECT_EQ(node->id, 1);
}

TEST(Heap, FillsUpAndRecovers) {
  const Counts counts;
  World world({.max_size = 8 * kMiB});
  Thread thread(world);
  for (int round = 0; round < 2; ++round) {
    Node*& head = thread.hold<Node>(nullptr);
    const std::int64_t count = grow_list(thread, head, 1'000'000);
    EXPECT_GT(count * sizeof(Node), 7 * kMiB);
    EXPECT_LT(count * sizeof(Node), 8 * kMiB);
    EXPECT_TRUE(counts_down(head, count));
    head = nullptr;
  }
  EXPECT_GT(Counts::stalls, 0);
  Array* array = thread.new_array(shapes().bytes, 7 * kMiB);
  ASSERT_NE(array, nullptr);
  EXPECT_EQ(std::ranges::count(array->elements<char>(), 0), 7 * kMiB);
}

TEST(Heap, CompactsWhenEveryRegionIsHalfLive) {
  World world({.max_size = 8 * kMiB, .verify = true});
  Thread thread(world);
  Node*& head = thread.hold<Node>(nullptr);
  const std::int64_t count = grow_list(thread, head, 1'000'000);
  for (Node* node = head; node != nullptr; node = static_cast<Node*>(node->edges[0].load())) {
    if (auto* next = static_cast<Node*>(node->edges[0].load())) node->edges[0].store(next->edges[0].load());
  }
  EXPECT_NE(thread.new_array(shapes().bytes, 3 * kMiB), nullptr);
  EXPECT_EQ(head->id, count);
  EXPECT_LE(world.heap.committed(), world.heap.max_size());
}

TEST(Heap, StaysWithinItsLimitWhenManyThreadsRelocateInAFullHeap) {
  constexpr int kThreads = 16;
  static constexpr std::int64_t kNodes = 4'000;
  World world({.max_size = 6 * kMiB, .processors = 8, .stress = true});
  world.run_threads(kThreads, [](Thread& thread, int /*number*/) {
    Node*& head = thread.hold<Node>(nullptr);
    ASSERT_EQ(grow_list(thread, head, kNodes), kNodes);
    for (int round = 0; round < 30; ++round) {
      thread.new_array(shapes().bytes, 20 * kKiB);
      ASSERT_TRUE(counts_down(head, kNodes));
    }
    // The lowest free region is always the next to be used.
    EXPECT_LE(thread.state().heap.space.regions_touched() * kRegionSize, 6 * kMiB);
  });
}

TEST(Heap, RefusesARequestLargerThanItselfAtOnce) {
  const Counts counts;
  World world({.max_size = 16 * kMiB});
  Thread thread(world);
  EXPECT_EQ(thread.new_array(shapes().slots, INT32_MAX), nullptr);
  EXPECT_EQ(thread.new_array(shapes().bytes, 16 * kMiB), nullptr);
  EXPECT_EQ(Counts::pauses, 0);
}

TEST(Heap, ManyThreadsMakingGarbageNeverRunOut) {
  World world({.max_size = 4 * kMiB});
  world.run_threads(50, [](Thread& thread, int number) {
    for (int count = 0; count < 200; ++count) {
      ASSERT_NE(thread.new_array(shapes().bytes, number == 0 && count % 20 == 0 ? 2 * kMiB : 3000), nullptr);
    }
  });
}

TEST(Heap, StaysSmallInsideAHugeLimit) {
  const Counts counts;
  World world({.max_size = 12 * kGiB});
  Thread thread(world);
  churn_until(thread, [] { return Counts::minors >= 2; });
  EXPECT_EQ(world.heap.max_size(), 12 * kGiB);
  EXPECT_LT(world.heap.committed(), kGiB);
}

TEST(Heap, HoldsAnArrayOfMoreThanFourGigabytes) {
  constexpr std::size_t kLength = 600'000'000;
  World world({.max_size = 12 * kGiB, .collects = false});
  Thread thread(world);
  Array* array = thread.new_array(shapes().slots, kLength);
  ASSERT_NE(array, nullptr);
  array->elements<Slot>().back().store(array);
  EXPECT_EQ(array->elements<Slot>().back().load(), array);
  EXPECT_GE(world.heap.used(), kLength * kWordSize);
}

TEST(Heap, WithoutCollectionItOnlyGrows) {
  const Counts counts;
  World world({.max_size = 4 * kMiB, .collects = false});
  Thread thread(world);
  while (thread.new_node(1) != nullptr) continue;
  world.heap.collect();
  EXPECT_EQ(thread.new_node(1), nullptr);
  EXPECT_EQ(world.heap.used(), 4 * kMiB);
  EXPECT_EQ(Counts::pauses, 0);
}

TEST(HeapDeathTest, VerificationNamesAReferenceThatWasHiddenFromTheCollector) {
  const auto hide = [] {
    World world({.max_size = 8 * kMiB, .verify = true});
    Thread thread(world);
    Node* hidden = thread.new_node(1);
    world.heap.collect();
    thread.hold(hidden);
    world.heap.collect();
  };
  EXPECT_DEATH(hide(), "points into a free region");
}

}  // namespace
}  // namespace godwit::gc::toy

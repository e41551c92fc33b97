// Threads rewire their graphs at random while cycles run, and check every edge that they follow against a copy of the
// target's id. GODWIT_GC_SEED picks another seed, and GODWIT_GC_CYCLES a longer run.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "toy_runtime.h"

namespace godwit::gc::toy {
namespace {

int setting(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : std::stoi(value);
}

std::int64_t id_of(Object* node) { return node == nullptr ? 0 : static_cast<Node*>(node)->id; }

/// What all threads share: a counter that is replaced by compare-and-exchange, and a table of immutable nodes.
struct Commons {
  static constexpr std::size_t kTableLength = 64;

  Slot* counter;
  Slot* table;
  std::atomic<std::int64_t> increments = 0;
};

class Rewirer {
 public:
  Rewirer(World& world, Thread& thread, Commons& commons, int seed, std::size_t table_length)
      : world_(world),
        thread_(thread),
        commons_(commons),
        random_(seed),
        table_(thread.hold(thread.new_array(shapes().slots, table_length))),
        table_ids_(table_length),
        cursor_(thread.hold<Node>(nullptr)),
        other_(thread.hold<Node>(nullptr)),
        weak_(thread.hold(thread.new_array(shapes().slots, kWeakCount))),
        root_(world.heap.strong_roots().allocate(nullptr)),
        weak_root_(world.heap.weak_roots().allocate(nullptr)) {}

  void step() {
    thread_.poll();
    switch (below(16)) {
      case 0: jump(); break;
      case 1: put_in_table(); break;
      case 2: std::swap(cursor_, other_); break;
      case 3:
      case 4: link(other_); break;
      case 5: link(nullptr); break;
      case 6:
      case 7: create(); break;
      case 8: copy_in_table(); break;
      case 9: use_weak_reference(); break;
      case 10: use_roots(); break;
      case 11: use_commons(); break;
      case 12: make_garbage(); break;
      default: follow(); break;
    }
  }

  void check_table() {
    for (std::size_t index = 0; index < table_ids_.size(); ++index) {
      ASSERT_EQ(id_of(table_->elements<Slot>()[index].load()), table_ids_[index]);
    }
  }

 private:
  static constexpr std::size_t kWeakCount = 32;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  void arrive(Object* node, std::int64_t expected_id) {
    ASSERT_EQ(id_of(node), expected_id);
    if (node != nullptr) cursor_ = static_cast<Node*>(node);
  }

  void jump() {
    const std::size_t index = below(table_ids_.size());
    arrive(table_->elements<Slot>()[index].load(), table_ids_[index]);
  }

  void follow() {
    const std::size_t edge = below(3);
    if (cursor_ != nullptr) arrive(cursor_->edges[edge].load(), cursor_->edge_ids[edge]);
  }

  void put_in_table() {
    const std::size_t index = below(table_ids_.size());
    table_->elements<Slot>()[index].store(cursor_);
    table_ids_[index] = id_of(cursor_);
  }

  void link(Node* target) {
    if (cursor_ == nullptr) return;
    const std::size_t edge = below(3);
    if (below(4) == 0) {
      ASSERT_EQ(id_of(cursor_->edges[edge].exchange(target)), cursor_->edge_ids[edge]);
    } else {
      cursor_->edges[edge].store(target);
    }
    cursor_->edge_ids[edge] = id_of(target);
  }

  void create() {
    other_ = thread_.new_node(++last_id_);
    if (other_ != nullptr) return link(other_);
    cursor_ = nullptr;  // The heap is full.
    for (Slot& slot : table_->elements<Slot>()) slot.store(nullptr);
    std::ranges::fill(table_ids_, 0);
  }

  void copy_in_table() {
    const std::size_t count = below(8);
    const std::size_t from = below(table_ids_.size() - 16);
    const std::size_t to = below(2) == 0 ? from + below(8) : below(table_ids_.size() - count);
    copy_slots(&table_->elements<Slot>()[from], &table_->elements<Slot>()[to], count);
    const std::vector<std::int64_t> ids(table_ids_.begin() + from, table_ids_.begin() + from + count);
    std::ranges::copy(ids, table_ids_.begin() + to);
  }

  // Reviving a referent brings back all that it reaches, which the later steps then check.
  void use_weak_reference() {
    const std::size_t index = below(kWeakCount);
    if (below(64) == 0) {
      const std::array kinds{&shapes().soft, &shapes().weak, &shapes().weak, &shapes().phantom, &shapes().final};
      Reference* reference = thread_.new_reference(*kinds[below(kinds.size())], cursor_);
      weak_->elements<Slot>()[index].store(reference);
      weak_ids_[index] = id_of(cursor_);
      return;
    }
    auto* reference = static_cast<Reference*>(weak_->elements<Slot>()[index].load());
    if (reference == nullptr) return;
    if (reference->shape().reference_kind == ReferenceKind::kFinal) {
      if (reference->next.load() == reference) arrive(reference->referent.load(), weak_ids_[index]);
    } else if (reference->shape().reference_kind == ReferenceKind::kPhantom || below(64) != 0) {
      const std::int64_t id = id_of(reference->referent.peek_weak(Strength::kPhantom));
      ASSERT_TRUE(id == 0 || id == weak_ids_[index]);
    } else if (Object* referent = reference->referent.load_weak(Strength::kWeak)) {
      arrive(referent, weak_ids_[index]);
    }
  }

  void use_roots() {
    if (below(512) == 0) {
      weak_root_->store(cursor_);
      weak_root_id_ = id_of(cursor_);
    } else if (below(128) == 0) {
      if (Object* node = weak_root_->load_weak(Strength::kPhantom)) arrive(node, weak_root_id_);
    } else if (below(8) == 0) {
      Object* old = root_->load();
      world_.heap.strong_roots().release(std::exchange(root_, world_.heap.strong_roots().allocate(cursor_)));
      arrive(old, std::exchange(root_id_, id_of(cursor_)));
    }
  }

  void use_commons() {
    Node* fresh = thread_.new_node(0);
    if (fresh == nullptr) return;
    Object* expected = commons_.counter->load();
    fresh->id = id_of(expected) + 1;
    fresh->edge_ids[0] = -fresh->id;
    Object* witness = commons_.counter->compare_and_exchange(expected, fresh);
    if (witness == expected) {
      ++commons_.increments;
    } else {
      ASSERT_GT(id_of(witness), id_of(expected));
    }
    const std::span<Slot> table = static_cast<Array*>(commons_.table->load())->elements<Slot>();
    if (auto* node = static_cast<Node*>(table[below(table.size())].load())) {
      ASSERT_EQ(node->edge_ids[0], -node->id);
    }
    table[below(table.size())].store(fresh);
  }

  void make_garbage() {
    if (below(64) == 0) world_.heap.take_pending_references();
    const std::size_t length = below(std::size_t{1} << (below(512) == 0 ? 20 : 10)) + 1;
    Array* array = thread_.new_array(shapes().bytes, length);
    if (array == nullptr) return;
    ASSERT_EQ(std::exchange(array->elements<char>()[below(length)], 1), 0);
  }

  World& world_;
  Thread& thread_;
  Commons& commons_;
  std::mt19937_64 random_;
  std::int64_t last_id_ = 0;
  Array*& table_;
  std::vector<std::int64_t> table_ids_;
  Node*& cursor_;
  Node*& other_;
  Array*& weak_;
  std::array<std::int64_t, kWeakCount> weak_ids_{};
  Slot* root_;
  std::int64_t root_id_ = 0;
  Slot* weak_root_;
  std::int64_t weak_root_id_ = 0;
};

void rewire(const HeapOptions& options, int thread_count, std::size_t table_length, int cycles) {
  const Counts counts;
  World world(options);
  Thread main(world);
  RootStore& roots = world.heap.strong_roots();
  Commons commons{roots.allocate(nullptr), roots.allocate(main.new_array(shapes().slots, Commons::kTableLength))};
  cycles = setting("GODWIT_GC_CYCLES", cycles);

  world.run_threads(thread_count, [&](Thread& thread, int number) {
    Rewirer rewirer(world, thread, commons, setting("GODWIT_GC_SEED", 1) * 1000 + number, table_length);
    while (Counts::minors + Counts::majors < cycles && !testing::Test::HasFailure()) {
      for (int step = 0; step < 200; ++step) rewirer.step();
      std::this_thread::yield();
    }
    rewirer.check_table();
  });
  EXPECT_EQ(id_of(commons.counter->load()), commons.increments);
  EXPECT_GE(Counts::pauses, 3 * cycles);
}

TEST(RandomMutators, UnderStressWithVerification) {
  rewire({.max_size = 32 * kMiB, .stress = true, .verify = true}, 3, 500, 40);
}

TEST(RandomMutators, UnderStressWithSeveralWorkers) {
  rewire({.max_size = 32 * kMiB, .processors = 12, .stress = true}, 3, 2000, 40);
}

TEST(RandomMutators, WithLargeTablesThatTurnOldInPlace) {
  rewire({.max_size = 16 * kMiB, .verify = true}, 2, 40'000, 10);
}

TEST(RandomMutators, InATinyHeap) { rewire({.max_size = 2 * kMiB, .processors = 2, .verify = true}, 6, 500, 40); }

}  // namespace
}  // namespace godwit::gc::toy

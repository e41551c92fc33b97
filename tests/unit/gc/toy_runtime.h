// The least that is a runtime: a few shapes, and threads whose stack is a list of references.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "gc/heap.h"

namespace godwit::gc::toy {

struct Node : Object {
  std::int64_t id;
  std::array<Slot, 3> edges;
  std::array<std::int64_t, 3> edge_ids;  // What a test expects to find at the end of each edge; 0 for null.
};

struct Reference : Object {
  Slot referent;
  Slot discovered;
  Slot next;
  std::atomic<std::int64_t> timestamp;
};

struct Shapes {
  Shape node;
  Shape bytes;
  Shape slots;
  Shape soft;
  Shape weak;
  Shape final;
  Shape phantom;
};

const Shapes& shapes();

class World;

/// The current thread as a mutator, from construction to destruction.
class Thread : public Mutator {
 public:
  explicit Thread(World& world);
  ~Thread();

  void poll();

  /// A place on the stack, which lasts as long as the thread.
  template <typename T>
  T*& hold(T* object) {
    return reinterpret_cast<T*&>(stack_.emplace_back(object));
  }

  /// These poll first, and return null if the heap is full.
  Node* new_node(std::int64_t id);
  Array* new_array(const Shape& shape, std::size_t length);
  /// `referent` is a place on the stack.
  Reference* new_reference(const Shape& shape, Node* const& referent);

 private:
  friend class World;

  void enter();
  void leave();

  World& world_;
  std::deque<Object*> stack_;
  bool is_running_ = false;
  std::atomic<bool> is_held_ = false;
};

class World final : public Runtime {
 public:
  explicit World(const HeapOptions& options) : heap(*this, options) { heap.start(); }
  ~World() override { heap.stop(); }

  void pause(FunctionRef<void()> work) override;
  void handshake(FunctionRef<void(Mutator&)> work) override;
  void visit_stack(Mutator& mutator, FunctionRef<void(Object*&)> visit) override;
  void block(FunctionRef<void()> wait) override;
  const ReferenceLayout& reference_layout() override;
  void advance_soft_clock(std::int64_t millis) override { soft_clock = millis; }

  /// Runs `work` in `count` new mutators, each with its number. The caller, if a mutator, is blocked meanwhile.
  void run_threads(int count, const std::function<void(Thread&, int)>& work);

  std::atomic<std::int64_t> soft_clock = 0;

 private:
  friend class Thread;

  void hold(Thread& thread);
  void release(Thread& thread);

  std::mutex list_lock_;  // Held for a whole pause or handshake.
  std::vector<Thread*> threads_;
  std::mutex state_lock_;
  std::condition_variable state_changed_;

 public:
  Heap heap;
};

/// Counts the collector's events while it exists.
struct Counts : Pinned {
  Counts();
  ~Counts();

  static inline std::atomic<int> minors;
  static inline std::atomic<int> majors;
  static inline std::atomic<int> pauses;
  static inline std::atomic<int> stalls;
};

/// Allocates short-lived objects until `done` holds.
void churn_until(Thread& thread, const std::function<bool()>& done);

}  // namespace godwit::gc::toy

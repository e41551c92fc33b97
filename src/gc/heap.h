// The heap and its collector, as the rest of the VM sees them.
//
// The collector marks and moves objects while the program runs. Its three pauses each change a few words, above all the
// masks against which barriers test the colour of a stored reference. Everything else follows from a failed test: a
// load of a reference from before the last relocation finds the object's new place, and the first store to a slot tells
// the marker what it overwrites and remembers the slot if its object is old. Plain references have no colour, so each
// stack is fixed whole after a pause, by its own thread or for it.
//
// A minor cycle collects the young regions and a major cycle all of them. One cycle runs at a time.
//
// Read slot.h and color.h for the barriers, then cycle/cycle.cpp. The policies are cycle/selector.h and cycle/pacer.h.
#pragma once

#include <memory>

#include "gc/root_store.h"
#include "gc/runtime.h"

namespace godwit::gc {

class PathQuery;

struct HeapOptions {
  std::size_t initial_size = 0;  // -Xms; 0 lets the collector choose.
  std::size_t max_size = 0;      // -Xmx
  unsigned processors = 1;
  unsigned workers = 0;           // -XX:ConcGCThreads; 0 lets the collector choose.
  std::size_t fixed_trigger = 0;  // -XX:CollectEvery; 0 lets the collector choose.
  bool collects = true;           // False for -XX:+UseEpsilonGC.
  bool stress = false;            // -XX:+StressGC
  bool verify = false;            // -XX:+VerifyHeap
};

class Heap : Pinned {
 public:
  /// Throws std::system_error if the address space cannot be reserved.
  Heap(Runtime& runtime, const HeapOptions& options);
  ~Heap();

  /// Starts the collector's threads. Until then the heap only grows.
  void start();
  /// Returns once no cycle is running or will start. The caller is blocked, or not a mutator.
  void stop();

  RootStore& strong_roots();
  /// Strong too. They are apart only so that a path can say that native code holds it.
  RootStore& native_roots();
  /// Read with phantom strength, and cleared when their objects die.
  RootStore& weak_roots();
  /// The roots of classes and code that may be unloaded. They are strong in a minor cycle. A major cycle follows only
  /// those that the Runtime shows it, and treats the rest as weak.
  RootStore& class_roots();

  /// System.gc(): returns after a whole collection of both generations that began after the call. A safepoint.
  void collect();
  /// Asks for a major cycle and does not wait for it. `cause` is a string literal. No safepoint.
  void request_major_cycle(std::string_view cause);
  /// Answers the query (paths/query.h) in a major cycle, and returns before the rest of that cycle. One thread at a
  /// time may ask. Returns false, without an answer, if the collector is not running. A safepoint.
  bool find_paths(PathQuery& query);

  /// Between these the object does not move, though its thread may block (JNI critical sections). They nest.
  void pin(Object* object);
  void unpin(Object* object);

  // References that the collector has cleared, linked through `discovered`, for the Reference Handler thread.
  bool has_pending_references();
  /// A safepoint.
  void wait_for_pending_references();
  Object* take_pending_references();

  std::size_t used() const;
  std::size_t committed() const;
  std::size_t max_size() const;

 private:
  friend class Mutator;
  struct State;

  std::unique_ptr<MutatorState> make_mutator_state();

  std::unique_ptr<State> state_;
};

}  // namespace godwit::gc

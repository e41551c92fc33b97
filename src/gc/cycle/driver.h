// The collector's thread, which runs one cycle at a time, and the ways in which mutators ask for one and wait for it.
#pragma once

#include <pthread.h>

#include <limits>
#include <optional>

#include "gc/cycle/cycle.h"
#include "gc/cycle/pacer.h"

namespace godwit::gc {

class Driver : Pinned {
 public:
  /// Tries to take memory, and says whether it did. It opens no new region unless its argument is true.
  using Attempt = FunctionRef<bool(bool may_grow)>;

  explicit Driver(Collector& collector);
  ~Driver() { stop(); }

  void start();
  void stop();

  /// The next three are safepoints.
  void collect();
  bool find_paths(PathQuery& query);
  /// Repeats `attempt` until it succeeds or no collection can help. Reaches no safepoint after a success.
  void allocate(std::size_t size, Attempt attempt) {
    if (!attempt(stalled_.load(std::memory_order_relaxed) == 0)) stall(size, attempt);
    check_pace();
  }

  void request_major_cycle(std::string_view cause);

  /// Starts a cycle if eden has outgrown its budget.
  void check_pace();

 private:
  static constexpr std::size_t kNever = std::numeric_limits<std::size_t>::max();

  void run();
  std::optional<Plan> wait_for_plan();
  void wait_for_demand() GW_REQUIRES(lock_);
  unsigned workers_for(Effort effort) const;
  void announce_progress() GW_REQUIRES(lock_);

  /// Returns the value that `ended_` will have once the demand is met.
  std::uint64_t demand(Effort effort, std::string_view cause) GW_REQUIRES(lock_);
  void block_until(FunctionRef<bool()> condition);
  void await_explicit_cycle();
  void stall(std::size_t size, Attempt attempt);
  void collect_until(Attempt attempt, std::uint64_t first_cycle);

  Collector& collector_;
  Space& space_;
  Pacer pacer_;  // This and the next belong to the collector's thread once it runs.
  Nanos next_upkeep_ = 0;
  std::atomic<std::size_t> eden_budget_ = kNever;

  Mutex lock_{LockRank::kCollector};
  Condition demanded_;
  Condition progressed_;
  std::optional<pthread_t> thread_ GW_GUARDED_BY(lock_);
  Effort effort_ GW_GUARDED_BY(lock_) = Effort::kNone;
  std::string_view cause_ GW_GUARDED_BY(lock_);
  PathQuery* next_query_ GW_GUARDED_BY(lock_) = nullptr;

  // These change under the lock, and all but `started_` with a signal on `progressed_`.
  std::atomic<bool> is_running_ = false;
  std::atomic<std::uint64_t> started_ = 0;
  std::atomic<std::uint64_t> ended_ = 0;
  std::atomic<std::uint64_t> searched_ = 0;      // No cycle up to this one has a query left to answer.
  std::atomic<bool> left_dead_classes_ = false;  // The last major cycle did.
  std::atomic<std::uint64_t> progress_ = 0;      // Rises whenever memory may have been freed.
  std::atomic<std::uint64_t> stalled_ = 0;       // Stalled threads queue, and only the first may open regions.
  std::atomic<std::uint64_t> served_ = 0;

  std::uint64_t futile_cycle_ = 0;  // A last resort that did not help. Belongs to the first stalled thread.
};

}  // namespace godwit::gc

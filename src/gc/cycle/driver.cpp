#include "gc/cycle/driver.h"

#include <algorithm>
#include <system_error>

namespace godwit::gc {
namespace {

constexpr Nanos kUpkeepInterval = 5 * kNanosPerSecond;
constexpr int kIdleUpkeepsBeforeCycle = 12;
constexpr std::string_view kIdleCause = "Proactive";
constexpr Nanos kStressInterval = kNanosPerMilli / 5;  // Lets a program advance even on one processor.
constexpr std::uint64_t kStressCyclesPerMajor = 4;
constexpr std::size_t kBytesPerWorker = 32 * kMiB;
constexpr unsigned kMaxWorkers = 16;

}  // namespace

Driver::Driver(Collector& collector)
    : collector_(collector),
      space_(collector.heap.space),
      pacer_(space_.capacity(), collector.options, monotonic_now()) {}

void Driver::start() {
  const Locked locked(lock_);
  if (!collector_.options.collects || thread_) return;
  eden_budget_ = pacer_.eden_budget();
  const auto run = [](void* driver) -> void* {
    static_cast<Driver*>(driver)->run();
    return nullptr;
  };
  pthread_t thread{};
  if (const int error = pthread_create(&thread, nullptr, run, this); error != 0) {
    throw std::system_error(error, std::generic_category(), "could not start the collector's thread");
  }
  thread_ = thread;
  is_running_ = true;
}

void Driver::stop() {
  std::optional<pthread_t> thread;
  {
    const Locked locked(lock_);
    thread.swap(thread_);
    is_running_ = false;
    demanded_.notify_one();
    announce_progress();
    while (ended_ != started_) progressed_.wait(lock_);
  }
  if (thread) pthread_join(*thread, nullptr);
}

// The collector's side.

void Driver::run() {
  pthread_setname_np(pthread_self(), "Godwit GC");
  const auto on_progress = [&] {
    const Locked locked(lock_);
    searched_ = started_.load();
    announce_progress();
  };
  while (const std::optional<Plan> plan = wait_for_plan()) {
    const Outcome outcome = Cycle(collector_, *plan, on_progress).run();
    pacer_.learn(outcome);
    const Locked locked(lock_);
    if (outcome.scope == Scope::kMajor) left_dead_classes_ = outcome.left_dead_classes;
    ++ended_;
    announce_progress();
    eden_budget_ = pacer_.eden_budget();
  }
}

std::optional<Plan> Driver::wait_for_plan() {
  for (int idle_upkeeps = 0;; ++idle_upkeeps) {
    if (monotonic_now() >= next_upkeep_) {
      collector_.heap.uncommit_idle();
      next_upkeep_ = monotonic_now() + kUpkeepInterval;
    }
    const Locked locked(lock_);
    // A program that has gone quiet should not sit on the garbage of its busy time.
    if (idle_upkeeps == kIdleUpkeepsBeforeCycle && ended_ > 0 && cause_ != kIdleCause && !pacer_.is_fixed()) {
      demand(Effort::kMajor, kIdleCause);
    }
    wait_for_demand();
    if (!is_running_) return std::nullopt;
    if (effort_ == Effort::kNone) continue;

    eden_budget_ = kNever;
    const Effort effort = std::exchange(effort_, Effort::kNone);
    const Scope scope = effort == Effort::kPaced ? pacer_.next_scope() : Scope::kMajor;
    PathQuery* query = std::exchange(next_query_, nullptr);
    return Plan{static_cast<std::uint32_t>(started_++), cause_, effort, scope, workers_for(effort), query};
  }
}

/// Gives up when upkeep is due.
void Driver::wait_for_demand() {
  const bool stress = collector_.options.stress;
  const Nanos deadline = stress ? monotonic_now() + kStressInterval : next_upkeep_;
  while (is_running_ && effort_ == Effort::kNone) {
    if (space_.eden_bytes() > eden_budget_) {
      demand(Effort::kPaced, "Allocation Rate");
    } else if (!demanded_.wait_until(lock_, deadline)) {
      if (!stress) return;
      demand((started_ + 1) % kStressCyclesPerMajor == 0 ? Effort::kMajor : Effort::kPaced, "Stress");
    }
  }
}

// A quarter of the processors beside a running program, and all of them for one that waits.
unsigned Driver::workers_for(Effort effort) const {
  const HeapOptions& options = collector_.options;
  if (options.workers != 0) return options.workers;
  const unsigned available = effort == Effort::kPaced ? options.processors / 4 : options.processors;
  const std::size_t useful = options.stress ? kMaxWorkers : space_.usage().used / kBytesPerWorker;
  return std::clamp<std::size_t>(std::min<std::size_t>(available, useful), 1, kMaxWorkers);
}

void Driver::announce_progress() {
  ++progress_;
  progressed_.notify_all();
}

// The mutators' side.

std::uint64_t Driver::demand(Effort effort, std::string_view cause) {
  if (effort > effort_) {
    effort_ = effort;
    cause_ = cause;
    demanded_.notify_one();
  }
  return started_ + 1;
}

void Driver::check_pace() {
  if (space_.eden_bytes() <= eden_budget_.load(std::memory_order_relaxed)) return;
  const Locked locked(lock_);
  if (space_.eden_bytes() <= eden_budget_) return;  // A cycle has just begun.
  eden_budget_ = kNever;
  demand(Effort::kPaced, "Allocation Rate");
}

void Driver::block_until(FunctionRef<bool()> condition) {
  if (condition()) return;
  collector_.runtime.block([&] {
    const Locked locked(lock_);
    while (!condition()) progressed_.wait(lock_);
  });
}

void Driver::request_major_cycle(std::string_view cause) {
  const Locked locked(lock_);
  if (is_running_) demand(Effort::kMajor, cause);
}

void Driver::collect() {
  await_explicit_cycle();
  if (left_dead_classes_) await_explicit_cycle();
}

bool Driver::find_paths(PathQuery& query) {
  std::uint64_t awaited = 0;
  {
    const Locked locked(lock_);
    if (!is_running_) return false;
    GW_CHECK(std::exchange(next_query_, &query) == nullptr);
    awaited = demand(Effort::kMajor, "Leak Search");
  }
  // Once the driver has stopped no cycle starts, but one that has taken the query still answers it.
  block_until([&] { return searched_ >= awaited || (!is_running_ && started_ < awaited); });
  return searched_ >= awaited;
}

void Driver::await_explicit_cycle() {
  std::uint64_t awaited = 0;
  {
    const Locked locked(lock_);
    if (is_running_) awaited = demand(Effort::kMajor, "System.gc()");
  }
  block_until([&] { return ended_ >= awaited || !is_running_; });
}

// Stalled threads are served in turn and nobody overtakes them. So a large request is not starved by small ones, and a
// request that fails after the last resort has failed against a heap that is truly full.
void Driver::stall(std::size_t size, Attempt attempt) {
  const Nanos start = monotonic_now();
  std::uint64_t turn = 0;
  std::uint64_t first_cycle = 0;
  {
    const Locked locked(lock_);
    turn = served_ + stalled_++;
    first_cycle = started_ + 1;
  }
  block_until([&] { return served_ == turn; });
  collect_until(attempt, first_cycle);
  {
    const Locked locked(lock_);
    --stalled_;
    ++served_;
    progressed_.notify_all();
  }
  publish_non_reentrant([&] { return AllocationStalled{size, start, monotonic_now()}; });
}

/// `first_cycle` counts the first cycle to begin after the thread stalled.
void Driver::collect_until(Attempt attempt, std::uint64_t first_cycle) {
  constexpr std::array kEscalation{Effort::kPaced, Effort::kCompacting, Effort::kLastResort};
  std::uint64_t awaited = first_cycle - 1;  // A cycle that is already running may be enough.
  const bool was_just_full = futile_cycle_ != 0 && futile_cycle_ == awaited;
  bool may_repeat = true;
  for (std::size_t step = was_just_full ? kEscalation.size() - 1 : 0;;) {
    const std::uint64_t progress = progress_;
    const bool has_ended = ended_ >= awaited;
    if (attempt(true)) break;
    if (!is_running_ || futile_cycle_ >= first_cycle) return;
    if (has_ended && step == kEscalation.size() && left_dead_classes_ && std::exchange(may_repeat, false)) --step;
    if (has_ended && step == kEscalation.size()) {
      futile_cycle_ = awaited;  // Those who stalled before it began need not repeat it.
      return;
    }
    if (has_ended) {
      const Locked locked(lock_);
      awaited = demand(kEscalation[step++], "Allocation Stall");
    }
    block_until([&] { return progress_ != progress; });
  }
  futile_cycle_ = 0;
}

}  // namespace godwit::gc

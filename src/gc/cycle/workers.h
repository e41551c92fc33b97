// Parallel phases. Helpers live for one phase: starting a thread costs far less than any phase that is given several.
#pragma once

#include <atomic>
#include <cstddef>

#include "base/clock.h"
#include "base/function_ref.h"

namespace godwit::gc {

/// Runs `work` in this thread and in up to `count - 1` others, and waits for all.
void run_on_workers(unsigned count, FunctionRef<void()> work);

/// Of the calling thread so far, with that of the helpers that it has had.
CpuTime cpu_time_with_helpers();

/// Deals out the numbers below a limit, each to one worker.
class Tasks {
 public:
  explicit Tasks(std::size_t count) : count_(count) {}

  template <typename Run>
  void take_all(Run run) {
    for (std::size_t task = next_++; task < count_; task = next_++) run(task);
  }

 private:
  const std::size_t count_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace godwit::gc

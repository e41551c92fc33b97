// Knows which regions are free, and which have memory behind them.
//
// A freed region keeps its memory and is *warm*. Warm regions are reused before any other, lowest address first, which
// keeps a program cycling through the same few huge pages. There is far more address space than memory, so a large
// object finds a run even when the warm regions are scattered; they then give up their memory in exchange.
#pragma once

#include <optional>
#include <vector>

#include "gc/memory/region_table.h"

namespace godwit::gc {

/// Not thread-safe. All quantities are numbers of regions.
class RegionPool {
 public:
  RegionPool(const RegionTable& table, std::size_t max_committed);

  /// Returns the first region of a run, or null if the address space has no gap that long.
  Region* take(std::size_t length);
  void give_back(const Region& first);

  /// Returns to the system up to `limit` of the warm regions that nobody has needed since `start_idle_period`.
  std::size_t uncommit_idle(std::size_t limit);
  void start_idle_period() { idle_ = warm(); }

  /// No region from this index on has ever been taken.
  std::size_t touched() const { return touched_; }
  std::size_t used() const { return used_; }
  std::size_t committed() const { return committed_; }

 private:
  using Set = std::vector<Word>;

  std::size_t warm() const { return committed_ - used_; }
  static std::optional<std::size_t> find_run(const Set& set, std::size_t end, std::size_t length);
  void uncommit(std::size_t count);

  const RegionTable& table_;
  const std::size_t max_committed_;
  Set free_;
  Set warm_;  // A subset of `free_`.
  std::size_t touched_ = 0;
  std::size_t used_ = 0;
  std::size_t committed_ = 0;
  std::size_t idle_ = 0;
};

}  // namespace godwit::gc

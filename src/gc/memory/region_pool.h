// Knows which regions are free, and which have memory behind them.
//
// A freed region keeps its memory and is *warm*. Warm regions are reused before any other, lowest address first, which
// keeps a program cycling through the same few huge pages. There is far more address space than memory, so a large
// object finds a run even when the warm regions are scattered; Space then returns their memory in exchange.
#pragma once

#include <optional>
#include <vector>

#include "gc/memory/region_table.h"

namespace godwit::gc {

/// Not thread-safe. All quantities are numbers of regions.
class RegionPool {
 public:
  struct Stretch {
    std::size_t first = 0;
    std::size_t length = 0;
  };

  explicit RegionPool(const RegionTable& table);

  /// Returns the first region of a run, or null if the address space has no gap that long.
  Region* take(std::size_t length);
  void give_back(const Region& first);

  // Returning memory to the system is slow, so the caller does it between these two, without its lock.
  /// Up to `limit` warm neighbours, which count as uncommitted and cannot be taken. Empty if none is warm.
  Stretch withdraw(std::size_t limit);
  void restore(Stretch emptied);

  /// The warm regions that nobody has needed since `start_idle_period`.
  std::size_t idle() const { return idle_; }
  void start_idle_period() { idle_ = warm(); }

  /// No region from this index on has ever been taken.
  std::size_t touched() const { return touched_; }
  std::size_t used() const { return used_; }
  std::size_t committed() const { return committed_; }

 private:
  using Set = std::vector<Word>;

  std::size_t warm() const { return committed_ - used_; }
  static std::optional<std::size_t> find_run(const Set& set, std::size_t end, std::size_t length);

  const RegionTable& table_;
  Set free_;
  Set warm_;  // A subset of `free_`.
  std::size_t touched_ = 0;
  std::size_t used_ = 0;
  std::size_t committed_ = 0;
  std::size_t idle_ = 0;
};

}  // namespace godwit::gc

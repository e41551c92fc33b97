// The policy that decides when the next cycle starts, and whether it is major.
//
// Eden is as small as it can be while cycles take a small share of the time, and at most in proportion to the live set.
// The old generation may double between major cycles, unless those are cheap. Near the heap's limit both shrink, so
// that a cycle can end before the program, allocating at its recent rate, has used up the rest.
//
// With a fixed trigger the clock plays no part, so that runs can be compared.
#pragma once

#include "gc/cycle/plan.h"
#include "gc/heap.h"

namespace godwit::gc {

class Pacer {
 public:
  Pacer(std::size_t capacity, const HeapOptions& options, Nanos now);

  void learn(const Outcome& outcome);

  /// The next cycle is due once this much has been allocated since the last one began.
  std::size_t eden_budget() const;
  Scope next_scope() const;
  bool is_fixed() const { return fixed_trigger_ != 0; }

 private:
  double expected_nanos(Scope scope) const;
  std::size_t cheap_eden() const;

  const std::size_t capacity_;
  const std::size_t initial_size_;
  const std::size_t fixed_trigger_;
  Outcome last_;
  double bytes_per_nano_ = 0;
  double minor_nanos_ = 0;
  std::array<double, 2> last_minor_nanos_{};  // Of processor time: waiting for one is no cost.
  bool is_building_ = false;                  // Most of the last minor cycle's eden survived.
  double major_nanos_per_byte_ = 1;
  std::size_t old_after_major_ = 0;
  double minor_nanos_since_major_ = 0;
  Nanos last_major_end_;
};

}  // namespace godwit::gc

// The part of a Mutator that only the collector sees.
#pragma once

#include <random>

#include "gc/heap_state.h"

namespace godwit::gc {

class Driver;

struct MutatorState {
  static constexpr std::size_t kMinBufferSize = 1 * kKiB;
  static constexpr std::size_t kMaxBufferSize = 32 * kKiB;  // Zeroed at once, and still in the cache when it is used.

  HeapState& heap;
  Runtime& runtime;
  Driver& driver;
  bool verifies;

  bool is_attached = false;
  MarkTasks mark_buffer{};
  std::size_t buffer_size = kMinBufferSize;  // Doubles at each refill and shrinks at each cycle.
  std::minstd_rand random{};
  std::uint64_t bytes_taken = 0;  // The unused part of the allocation buffer included.
};

}  // namespace godwit::gc

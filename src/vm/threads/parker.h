// The one place where a thread sleeps, whether it parks, sleeps, waits or is queued for a monitor.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/bits.h"
#include "vm/threads/futex.h"

namespace godwit::vm {

/// Parkers are reused and never freed. So a signal may be sent with no lock to a thread that may be ending: at worst
/// another thread wakes early, which every sleeper allows for.
class alignas(64) Parker : Pinned {
 public:
  /// Each stays raised until it is consumed.
  enum class Signal : std::uint32_t {
    kPermit = 1,  // LockSupport's.
    kNudge = 2,   // Look again at what you are waiting for.
  };

  static Parker& acquire();
  void release();

  void raise(Signal signal);
  /// Lowers the signal, and returns whether it was raised.
  bool consume(Signal signal);
  /// Blocks the current thread, whose parker this is, until it can consume the signal. Returns false if the deadline
  /// came first. A safepoint.
  bool await(Signal signal, Nanos deadline = kNever);

 private:
  static constexpr std::uint32_t kAsleep = 4;

  void spin_for(Signal signal, Nanos deadline);

  std::atomic<std::uint32_t> word_ = 0;
  // A spin that fails doubles the number of waits until the next.
  std::uint32_t waits_between_spins_ = 4;
  std::uint32_t waits_until_spin_ = 4;
  Parker* next_unused_ = nullptr;
};

/// The time that lies `count` units from now, or kNever if that is out of range. `count` is not negative.
Nanos deadline_after(std::int64_t count, Nanos unit);

}  // namespace godwit::vm

#include "vm/threads/parker.h"

#include <algorithm>

#include "base/mutex.h"
#include "base/options.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

constinit Mutex pool_lock{LockRank::kLeaf};
Parker* first_unused GW_GUARDED_BY(pool_lock) = nullptr;

}  // namespace

Parker& Parker::acquire() {
  const Locked locked(pool_lock);
  if (first_unused == nullptr) return *new Parker;
  Parker& parker = *std::exchange(first_unused, first_unused->next_unused_);
  parker.word_ = 0;
  return parker;
}

void Parker::release() {
  const Locked locked(pool_lock);
  next_unused_ = std::exchange(first_unused, this);
}

void Parker::raise(Signal signal) {
  const auto bit = static_cast<std::uint32_t>(signal);
  if ((word_.fetch_or(bit) & (kAsleep | bit)) == kAsleep) futex_wake_all(word_);
}

bool Parker::consume(Signal signal) {
  const auto bit = static_cast<std::uint32_t>(signal);
  return (word_.fetch_and(~(bit | kAsleep)) & bit) != 0;
}

/// Threads that take turns at a monitor then never fall asleep. It lasts as long as a sleeping partner needs to wake.
void Parker::spin_for(Signal signal, Nanos deadline) {
  constexpr Nanos kLongestSpin = 40'000;
  constexpr std::uint32_t kMostWaitsBetween = 1024;
  if (options().processors == 1 || waits_until_spin_-- != 0) return;
  const auto is_raised = [&] {
    return (word_.load(std::memory_order_relaxed) & static_cast<std::uint32_t>(signal)) != 0;
  };
  const Nanos end = std::min(deadline, monotonic_now() + kLongestSpin);
  while (!is_raised() && monotonic_now() < end) __builtin_ia32_pause();
  waits_between_spins_ =
      is_raised() ? waits_between_spins_ / 2 : std::min(2 * waits_between_spins_ + 1, kMostWaitsBetween);
  waits_until_spin_ = is_raised() ? 0 : waits_between_spins_;
}

bool Parker::await(Signal signal, Nanos deadline) {
  const BlockedScope blocked;
  if (signal == Signal::kNudge) spin_for(signal, deadline);  // Those who park have done their own spinning.
  std::uint32_t seen = word_.fetch_or(kAsleep) | kAsleep;
  while ((seen & static_cast<std::uint32_t>(signal)) == 0 && futex_wait(word_, seen, deadline)) seen = word_.load();
  return consume(signal);
}

Nanos deadline_after(std::int64_t count, Nanos unit) {
  const Nanos now = monotonic_now();
  return count >= (kNever - now) / unit ? kNever : now + count * unit;
}

}  // namespace godwit::vm

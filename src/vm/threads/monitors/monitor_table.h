// The side table of monitors.h: who is queued for which object, and who waits on it.
#pragma once

#include <atomic>
#include <memory>
#include <unordered_map>

#include "base/mutex.h"
#include "gc/slot.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// A thread's place in a queue. It lives in that thread's C++ frame, unless the thread unmounts.
struct Waiter : Pinned {
  enum class Place : std::uint8_t { kNowhere, kWaitSet, kEntryQueue };

  /// The thread that sleeps. Null in an UnmountedWaiter.
  Thread* thread = &Thread::current();
  /// The thread may leave, and this may be gone, as soon as it is kNowhere.
  std::atomic<Place> place = Place::kNowhere;
  Waiter* previous = nullptr;
  Waiter* next = nullptr;
  /// For ContendedMonitorEntered, and set only if somebody wants that.
  std::shared_ptr<const ThreadIdentity> woken_by;
  Nanos queued_at = 0;
  /// Likewise for MonitorWaited.
  std::shared_ptr<const ThreadIdentity> notified_by;
  Nanos waiting_since = 0;
  std::int64_t timeout_millis = 0;
};

/// A virtual thread that has left its carrier in `monitorenter` or `wait`.
struct UnmountedWaiter : Waiter {
  enum class Cause : std::uint8_t { kEnter, kNotified, kUnnotified };

  /// For the current thread.
  UnmountedWaiter(Object* monitor, Cause first_cause);
  ~UnmountedWaiter();

  gc::Slot* const virtual_thread;
  gc::Slot* const object;
  /// Why it wants the monitor.
  Cause cause;
};

class WaiterQueue {
 public:
  bool empty() const { return first_ == nullptr; }
  Waiter* first() const { return first_; }

  void push_front(Waiter& waiter) { link(nullptr, waiter, first_); }
  void push_back(Waiter& waiter) { link(last_, waiter, nullptr); }
  void remove(Waiter& waiter);

 private:
  void link(Waiter* previous, Waiter& waiter, Waiter* next);

  Waiter* first_ = nullptr;
  Waiter* last_ = nullptr;
};

struct MonitorQueues {
  gc::Slot* object = nullptr;
  WaiterQueue entering;
  WaiterQueue entering_unmounted;
  WaiterQueue waiting;

  bool empty() const { return !has_entrants() && waiting.empty(); }
  bool has_entrants() const { return !entering.empty() || !entering_unmounted.empty(); }
  WaiterQueue& entry_queue_of(const Waiter& waiter) { return waiter.thread != nullptr ? entering : entering_unmounted; }
};

/// An object's queues, locked for the length of the scope, which reaches no safepoint.
class LockedQueues : Pinned {
 public:
  explicit LockedQueues(Object* object);
  ~LockedQueues();

  MonitorQueues* operator->() const { return &queues_->second; }

  /// Whether any thread may be in the queues of this object, whose monitor the caller holds. Takes no lock.
  static bool may_exist(Object* object);

  struct Stripe;
  /// By identity hash.
  using Map = std::unordered_multimap<std::uint32_t, MonitorQueues>;

 private:
  Stripe& stripe_;
  Map::iterator queues_;
};

}  // namespace godwit::vm

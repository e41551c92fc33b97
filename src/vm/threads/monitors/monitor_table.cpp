#include "vm/threads/monitors/monitor_table.h"

#include <algorithm>
#include <array>

#include "vm/objects/allocation.h"

namespace godwit::vm {

struct alignas(64) LockedQueues::Stripe {
  Mutex lock{LockRank::kMonitorTable};
  Map used GW_GUARDED_BY(lock);
  /// Kept with its root, so that waiting allocates nothing once it has happened before.
  Map::node_type spare GW_GUARDED_BY(lock);
  std::atomic<bool> is_used = false;
};

namespace {

/// Enough that few share a lock, and that a notification that nobody waits for mostly finds its stripe unused.
constexpr std::size_t kStripes = 512;

LockedQueues::Stripe& stripe_for(std::uint32_t hash) {
  static std::array<LockedQueues::Stripe, kStripes> stripes;
  return stripes[hash % kStripes];
}

}  // namespace

UnmountedWaiter::UnmountedWaiter(Object* monitor, Cause first_cause)
    : virtual_thread(heap().strong_roots().allocate(thread->current_thread)),
      object(heap().strong_roots().allocate(monitor)),
      cause(first_cause) {
  thread = nullptr;
}

UnmountedWaiter::~UnmountedWaiter() {
  heap().strong_roots().release(virtual_thread);
  heap().strong_roots().release(object);
}

void WaiterQueue::link(Waiter* previous, Waiter& waiter, Waiter* next) {
  waiter.previous = previous;
  waiter.next = next;
  (previous == nullptr ? first_ : previous->next) = &waiter;
  (next == nullptr ? last_ : next->previous) = &waiter;
}

void WaiterQueue::remove(Waiter& waiter) {
  (waiter.previous == nullptr ? first_ : waiter.previous->next) = waiter.next;
  (waiter.next == nullptr ? last_ : waiter.next->previous) = waiter.previous;
}

GW_THREAD_SAFETY(no_thread_safety_analysis)
LockedQueues::LockedQueues(Object* object) : stripe_(stripe_for(monitor_hash(object))) {
  stripe_.lock.lock();
  const std::uint32_t hash = monitor_hash(object);
  const auto [first, end] = stripe_.used.equal_range(hash);
  queues_ = std::find_if(first, end, [&](const auto& entry) { return entry.second.object->load() == object; });
  if (queues_ != end) return;
  if (stripe_.spare.empty()) {
    queues_ = stripe_.used.emplace(hash, MonitorQueues{});
    queues_->second.object = heap().strong_roots().allocate(object);
  } else {
    stripe_.spare.key() = hash;
    queues_ = stripe_.used.insert(std::move(stripe_.spare));
    queues_->second.object->store(object);
  }
}

GW_THREAD_SAFETY(no_thread_safety_analysis) LockedQueues::~LockedQueues() {
  if (const MonitorQueues& queues = queues_->second; queues.empty()) {
    if (!stripe_.spare.empty()) heap().strong_roots().release(stripe_.spare.mapped().object);
    queues.object->store(nullptr);
    stripe_.spare = stripe_.used.extract(queues_);
  }
  stripe_.is_used.store(!stripe_.used.empty(), std::memory_order_relaxed);
  stripe_.lock.unlock();
}

bool LockedQueues::may_exist(Object* object) {
  const std::uint32_t hash = object->status.load(std::memory_order_relaxed) >> kHashShift;
  return hash != 0 && stripe_for(hash).is_used.load(std::memory_order_relaxed);
}

}  // namespace godwit::vm

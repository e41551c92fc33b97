#include "vm/threads/monitor_table.h"

#include <algorithm>
#include <array>

#include "vm/objects/allocation.h"

namespace godwit::vm {

struct alignas(64) LockedQueues::Stripe {
  Mutex lock{LockRank::kMonitorTable};
  std::list<MonitorQueues> used GW_GUARDED_BY(lock);
  /// Kept with their roots, so that waiting allocates nothing once it has happened before.
  std::list<MonitorQueues> spare GW_GUARDED_BY(lock);
  std::atomic<bool> is_used = false;
};

namespace {

/// A list is at most as long as there are sleeping threads, so this many keep them short.
constexpr std::size_t kStripes = 512;

LockedQueues::Stripe& stripe_for(std::uint32_t hash) {
  static std::array<LockedQueues::Stripe, kStripes> stripes;
  return stripes[hash % kStripes];
}

}  // namespace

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
LockedQueues::LockedQueues(Object* object) : stripe_(stripe_for(identity_hash(object))) {
  stripe_.lock.lock();
  queues_ = std::find_if(stripe_.used.begin(), stripe_.used.end(),
                         [&](const MonitorQueues& queues) { return queues.object->load() == object; });
  if (queues_ != stripe_.used.end()) return;
  if (stripe_.spare.empty()) stripe_.spare.emplace_back().object = heap().strong_roots().allocate(nullptr);
  queues_ = stripe_.spare.begin();
  stripe_.used.splice(stripe_.used.begin(), stripe_.spare, queues_);
  queues_->object->store(object);
}

GW_THREAD_SAFETY(no_thread_safety_analysis) LockedQueues::~LockedQueues() {
  if (queues_->entering.empty() && queues_->waiting.empty()) {
    queues_->object->store(nullptr);
    stripe_.spare.splice(stripe_.spare.begin(), stripe_.used, queues_);
  }
  stripe_.is_used.store(!stripe_.used.empty(), std::memory_order_relaxed);
  stripe_.lock.unlock();
}

bool LockedQueues::may_exist(Object* object) {
  const std::uint32_t hash = object->status.load(std::memory_order_relaxed) >> kHashShift;
  return hash != 0 && stripe_for(hash).is_used.load(std::memory_order_relaxed);
}

}  // namespace godwit::vm

// kContendedBit is set and cleared only with the object's queues locked, and only while kLockedBit is set.
#include "vm/threads/monitors.h"

#include "base/options.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitor_table.h"
#include "vm/threads/parker.h"

namespace godwit::vm {
namespace {

using Place = Waiter::Place;

bool try_acquire(Object* object) {
  std::uint32_t seen = object->status.load(std::memory_order_relaxed);
  return (seen & kLockedBit) == 0 && object->status.compare_exchange_strong(seen, seen | kLockedBit);
}

/// Most monitors are held for less time than it takes to fall asleep. Looks grow rarer, to leave the owner its cache
/// line.
bool spin_to_acquire(Object* object) {
  constexpr int kLongestDelay = 64;
  if (options().processors == 1) return false;
  for (int delay = 4; delay <= kLongestDelay; delay *= 2) {
    for (int step = 0; step < delay; ++step) __builtin_ia32_pause();
    if (try_acquire(object)) return true;
  }
  return false;
}

/// Takes the monitor or joins its queue, and in both cases makes sure that whoever is queued will be woken.
bool acquire_or_queue(Object* object, Waiter& waiter, bool has_queued_before) {
  const LockedQueues queues(object);
  std::uint32_t seen = object->status.load();
  bool is_free = false;
  do {
    is_free = (seen & kLockedBit) == 0;
  } while (!object->status.compare_exchange_weak(
      seen, seen | kLockedBit | (is_free && queues->entering.empty() ? 0 : kContendedBit)));
  if (is_free) return true;
  waiter.place = Place::kEntryQueue;
  if (has_queued_before) {
    queues->entering.push_front(waiter);
  } else {
    queues->entering.push_back(waiter);
  }
  return false;
}

void note_time_of_queueing(Waiter& waiter) {
  if (Channel<ContendedMonitorEntered>::wanted()) waiter.queued_at = monotonic_now();
}

/// The waiter is in the entry queue, or has been woken from it.
void acquire_from_queue(Handle object, Waiter& waiter) {
  Thread& self = waiter.thread;
  {
    const StatusScope status(JavaStatus::kBlocked);
    self.awaited_monitor = object.get();
    do {
      while (waiter.place != Place::kNowhere) self.parker.await(Parker::Signal::kNudge);
    } while (!acquire_or_queue(object.get(), waiter, true));
    self.awaited_monitor = nullptr;
  }
  if (waiter.queued_at == 0) return;
  publish([&] {
    return ContendedMonitorEntered{.monitor_class = &Class::of(object.get()),
                                   .monitor_id = static_cast<Address>(identity_hash(object.get())),
                                   .previous_owner = std::move(waiter.woken_by),
                                   .start = waiter.queued_at,
                                   .end = monotonic_now()};
  });
}

void acquire(Handle object) {
  if (try_acquire(object.get()) || spin_to_acquire(object.get())) return;
  Waiter waiter;
  note_time_of_queueing(waiter);
  if (!acquire_or_queue(object.get(), waiter, false)) acquire_from_queue(object, waiter);
}

void release(Object* object) {
  std::uint32_t seen = object->status.load(std::memory_order_relaxed);
  while ((seen & kContendedBit) == 0) {
    if (object->status.compare_exchange_weak(seen, seen & ~kLockedBit)) return;
  }
  Parker* successor = nullptr;
  {
    const LockedQueues queues(object);
    object->status &= ~(kLockedBit | kContendedBit);
    Waiter& waiter = *queues->entering.first();
    queues->entering.remove(waiter);
    if (waiter.queued_at != 0) waiter.woken_by = Thread::current().identity();
    successor = &waiter.thread.parker;
    waiter.place = Place::kNowhere;
  }
  successor->raise(Parker::Signal::kNudge);
}

void require_ownership(Object* object) {
  if (!holds_monitor(object)) throw_new(errors::kIllegalMonitorState, "current thread is not owner");
}

/// Returns whether the waiter was notified, and so moved to the entry queue. If not, it has left the wait set.
bool await_notification(Handle object, Waiter& waiter, Nanos deadline) {
  while (waiter.place == Place::kWaitSet && !is_interrupted() &&
         waiter.thread.parker.await(Parker::Signal::kNudge, deadline)) {
  }
  if (waiter.place != Place::kWaitSet) return true;
  const LockedQueues queues(object.get());
  if (waiter.place != Place::kWaitSet) return true;
  queues->waiting.remove(waiter);
  return false;
}

}  // namespace

bool holds_monitor(Object* object) {
  return (object->status.load(std::memory_order_relaxed) & kLockedBit) != 0 &&
         Thread::current().locks.find(object) != nullptr;
}

void monitor_enter(Handle object) {
  const bool is_recursive = holds_monitor(object.get());
  if (!is_recursive) acquire(object);
  Thread::current().locks.push(address_of(object.get()) | (is_recursive ? LockStack::kRecursive : 0));
}

bool monitor_exit(Object* object) {
  LockStack& locks = Thread::current().locks;
  Word* entry = locks.find(object);
  if (entry == nullptr) return false;
  if ((*entry & LockStack::kRecursive) == 0) release(object);
  locks.top = std::copy(entry + 1, locks.top, entry);
  return true;
}

// The object's entries stay on the lock stack throughout, which is what restores the depth of recursion.
void monitor_wait(Handle object, std::int64_t timeout_millis) {
  if (timeout_millis < 0) throw_new(errors::kIllegalArgument, "timeout value is negative");
  require_ownership(object.get());
  throw_if_interrupted();

  const bool is_timed = timeout_millis != 0;
  const Nanos deadline = is_timed ? deadline_after(timeout_millis, kNanosPerMilli) : kNever;
  Waiter waiter;
  waiter.place = Place::kWaitSet;
  LockedQueues(object.get())->waiting.push_back(waiter);
  bool notified = false;
  {
    const StatusScope status(is_timed ? JavaStatus::kTimedWaiting : JavaStatus::kWaiting);
    waiter.thread.awaited_monitor = object.get();
    release(object.get());
    notified = await_notification(object, waiter, deadline);
    waiter.thread.awaited_monitor = nullptr;
  }
  if (notified) {
    acquire_from_queue(object, waiter);  // An interrupt stays pending, or the notification would be lost.
  } else {
    acquire(object);
    throw_if_interrupted();
  }
}

// Nobody is woken here: a notified thread could do nothing until the caller leaves the monitor.
void monitor_notify(Object* object, bool all) {
  require_ownership(object);
  if (!LockedQueues::may_exist(object)) return;
  const LockedQueues queues(object);
  while (Waiter* waiter = queues->waiting.first()) {
    queues->waiting.remove(*waiter);
    queues->entering.push_back(*waiter);
    object->status |= kContendedBit;
    if (gc::Slot* java_thread = waiter->thread.java_thread) set_status(java_thread->load(), JavaStatus::kBlocked);
    waiter->place = Place::kEntryQueue;
    if (!all) break;
  }
}

}  // namespace godwit::vm

// kContendedBit is set and cleared only with the object's queues locked, and only while kLockedBit is set.
#include "vm/threads/monitors/monitors.h"

#include <optional>

#include "base/options.h"
#include "vm/events.h"
#include "vm/hooks.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors/monitor_table.h"
#include "vm/threads/parker.h"
#include "vm/threads/thread_events.h"
#include "vm/threads/virtual_thread.h"

namespace godwit::vm {
namespace {

using Place = Waiter::Place;
using Cause = UnmountedWaiter::Cause;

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
      seen, seen | kLockedBit | (is_free && !queues->has_entrants() ? 0 : kContendedBit)));
  if (is_free) return true;
  if (!has_queued_before && queues->empty()) publish([&] { return MonitorQueuesMade{object, false}; });
  waiter.place = Place::kEntryQueue;
  if (has_queued_before) {
    queues->entry_queue_of(waiter).push_front(waiter);
  } else {
    queues->entry_queue_of(waiter).push_back(waiter);
  }
  return false;
}

/// Publishes an event during a wait. The monitor's entries are off the lock stack meanwhile, so a listener may enter
/// it.
template <typename Event>
void publish_without_monitor(const Event& event) {
  if (!Channel<Event>::wanted()) return;
  LockStack& locks = Thread::current().locks;
  const auto is_of_monitor = [&](Word entry) { return LockStack::object_in(entry) == event.object.get(); };
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < locks.depth(); ++place) {
    if (is_of_monitor(locks.base[place])) places.push_back(place);
  }
  locks.top = std::remove_if(locks.base, locks.top, is_of_monitor);
  Channel<Event>::deliver(event);
  for (const std::size_t place : places) {
    locks.push(address_of(event.object.get()) | (place == places.front() ? 0 : LockStack::kRecursive));
    std::rotate(locks.base + place, locks.top - 1, locks.top);
  }
}

/// Tells an exception that a listener has left from one that was pending before.
class ListenerExceptions {
 public:
  /// Only for an operation of Java's: native code finds its exception where it is.
  explicit ListenerExceptions(bool is_for_java) : throws_(is_for_java && self_.jni_exception == nullptr) {}

  bool has_one() const { return throws_ && self_.jni_exception != nullptr; }

  void throw_if_any() {
    if (has_one()) throw_object(std::exchange(self_.jni_exception, nullptr));
  }

 private:
  Thread& self_ = Thread::current();
  bool throws_;
};

/// The monitor is on the lock stack. A safepoint.
void report_entry(Handle object, Waiter& waiter) {
  if (waiter.queued_at == 0) return;
  publish([&] {
    return ContendedMonitorEntered{.object = object,
                                   .monitor_class = &Class::of(object.get()),
                                   .monitor_id = static_cast<Address>(identity_hash(object.get())),
                                   .previous_owner = std::move(waiter.woken_by),
                                   .start = waiter.queued_at,
                                   .end = monotonic_now()};
  });
}

/// Completes an entry for which the thread had to queue.
void finish_entry(Handle object, Waiter& waiter, ListenerExceptions& exceptions) {
  Thread::current().locks.push(address_of(object.get()));
  report_entry(object, waiter);
  if (exceptions.has_one()) GW_CHECK(monitor_exit(object.get()));
  exceptions.throw_if_any();
}

/// The waiter is in the entry queue, or has been woken from it.
void await_turn(Handle object, Waiter& waiter) {
  Thread& self = *waiter.thread;
  const StatusScope status(JavaStatus::kBlocked);
  self.awaited_monitor = object.get();
  while (waiter.place != Place::kNowhere) self.parker.await(Parker::Signal::kNudge);
  self.awaited_monitor = nullptr;
}

bool acquire_soon(Object* object) { return try_acquire(object) || spin_to_acquire(object); }

void sleep_to_acquire(Handle object, Waiter& waiter, bool has_queued_before) {
  while (!acquire_or_queue(object.get(), waiter, std::exchange(has_queued_before, true))) await_turn(object, waiter);
}

/// Takes the first from an entry queue, which is locked. After this it may be gone.
void dequeue(WaiterQueue& queue) {
  Waiter& waiter = *queue.first();
  queue.remove(waiter);
  if (Channel<ContendedMonitorEntered>::wanted()) waiter.woken_by = Thread::current().current_identity();
  waiter.place = Place::kNowhere;
}

/// Returns whom to wake, or null. Suspended threads cannot take their turn, so they are woken here and passed over.
Parker* dequeue_sleeper(WaiterQueue& queue) {
  while (!queue.empty()) {
    Parker& parker = queue.first()->thread->parker;
    const bool is_suspended = queue.first()->thread->suspended == Suspended::kYes;
    dequeue(queue);
    if (!is_suspended) return &parker;
    parker.raise(Parker::Signal::kNudge);
  }
  return nullptr;
}

Object* virtual_thread_of(const Waiter& waiter) {
  return static_cast<const UnmountedWaiter&>(waiter).virtual_thread->load();
}

void release(Object* object) {
  std::uint32_t seen = object->status.load(std::memory_order_relaxed);
  while ((seen & kContendedBit) == 0) {
    if (object->status.compare_exchange_weak(seen, seen & ~kLockedBit)) return;
  }
  Parker* sleeper = nullptr;
  Object* unmounted = nullptr;
  {
    const LockedQueues queues(object);
    object->status &= ~(kLockedBit | kContendedBit);
    sleeper = dequeue_sleeper(queues->entering);
    if (!queues->entering_unmounted.empty()) {
      unmounted = virtual_thread_of(*queues->entering_unmounted.first());
      dequeue(queues->entering_unmounted);
    }
  }
  if (sleeper != nullptr) sleeper->raise(Parker::Signal::kNudge);
  if (unmounted != nullptr) unblock(unmounted);
}

/// Leaves `suspension` empty if the current thread has to block where it is. A safepoint.
void prepare_to_unmount(std::optional<Suspension>& suspension) {
  if (!can_unmount()) return;
  try {
    suspension.emplace(Frame::top(Thread::current()));
  } catch (const JavaException&) {
    take_thrown();  // There is no room for its frames.
  }
}

/// Enters a monitor that another thread holds, unless the current thread is to unmount instead.
void enter_contended(Handle object, bool is_for_java) {
  ListenerExceptions exceptions(is_for_java);
  publish([&] { return MonitorContended{object}; });
  exceptions.throw_if_any();
  std::optional<Suspension> suspension;
  if (is_for_java) prepare_to_unmount(suspension);
  if (!suspension) {
    Waiter waiter;
    waiter.queued_at = monotonic_now();
    sleep_to_acquire(object, waiter, false);
    report_pinning("Contended monitor enter", waiter.queued_at);
    return finish_entry(object, waiter, exceptions);
  }
  auto waiter = std::make_unique<UnmountedWaiter>(object.get(), Cause::kEnter);
  waiter->queued_at = monotonic_now();
  if (acquire_or_queue(object.get(), *waiter, false)) {
    suspension.reset();
    return finish_entry(object, *waiter, exceptions);
  }
  mark_blocking(Thread::current().current_thread);
  suspension->carry_out(waiter.release());
}

void enter(Handle object, bool is_for_java) {
  const bool is_recursive = holds_monitor(object.get());
  if (!is_recursive && !acquire_soon(object.get())) return enter_contended(object, is_for_java);
  Thread::current().locks.push(address_of(object.get()) | (is_recursive ? LockStack::kRecursive : 0));
}

void require_ownership(Object* object) {
  if (!holds_monitor(object)) throw_new(errors::kIllegalMonitorState, "current thread is not owner");
}

void join_wait_set(Object* object, Waiter& waiter, std::int64_t timeout_millis) {
  waiter.place = Place::kWaitSet;
  waiter.waiting_since = start_of<MonitorWaited>();
  waiter.timeout_millis = timeout_millis;
  const LockedQueues queues(object);
  if (queues->empty()) publish([&] { return MonitorQueuesMade{object, true}; });
  queues->waiting.push_back(waiter);
}

void report_wait(Object* object, const Waiter& waiter, bool was_notified) {
  if (waiter.waiting_since == 0) return;
  publish([&] {
    return MonitorWaited{object,
                         waiter.notified_by.get(),
                         waiter.timeout_millis,
                         !was_notified && !is_interrupted(),
                         waiter.waiting_since,
                         monotonic_now()};
  });
}

/// Returns false if the waiter has been notified, and so moved to the entry queue.
bool leave_wait_set(Object* object, Waiter& waiter) {
  if (waiter.place != Place::kWaitSet) return false;
  const LockedQueues queues(object);
  if (waiter.place != Place::kWaitSet) return false;
  queues->waiting.remove(waiter);
  waiter.place = Place::kNowhere;
  return true;
}

/// Returns whether the thread was notified.
bool wait_asleep(Handle object, std::int64_t timeout_millis) {
  const bool is_timed = timeout_millis != 0;
  const Nanos deadline = is_timed ? deadline_after(timeout_millis, kNanosPerMilli) : kNever;
  Waiter waiter;
  Thread& self = *waiter.thread;
  join_wait_set(object.get(), waiter, timeout_millis);
  {
    const StatusScope status(is_timed ? JavaStatus::kTimedWaiting : JavaStatus::kWaiting);
    self.awaited_monitor = object.get();
    release(object.get());
    while (waiter.place == Place::kWaitSet && !is_interrupted() &&
           self.parker.await(Parker::Signal::kNudge, deadline)) {
    }
    self.awaited_monitor = nullptr;
  }
  const bool notified = !leave_wait_set(object.get(), waiter);
  if (notified) await_turn(object, waiter);
  publish_without_monitor(MonitorWaitWoken{object, !notified && !is_interrupted()});
  if (notified) {
    sleep_to_acquire(object, waiter, true);
  } else if (!acquire_soon(object.get())) {
    publish_without_monitor(MonitorContended{object});
    waiter.queued_at = monotonic_now();
    sleep_to_acquire(object, waiter, false);
    report_entry(object, waiter);
  }
  report_wait(object.get(), waiter, notified);
  return notified;
}

void wait_unmounted(Object* object, std::int64_t timeout_millis, Suspension& suspension) {
  auto* waiter = new UnmountedWaiter(object, Cause::kNotified);
  mark_waiting(Thread::current().current_thread, timeout_millis);
  join_wait_set(object, *waiter, timeout_millis);
  release(object);
  suspension.carry_out(waiter);
}

}  // namespace

bool holds_monitor(Object* object) {
  return (object->status.load(std::memory_order_relaxed) & kLockedBit) != 0 &&
         Thread::current().locks.find(object) != nullptr;
}

void monitor_enter(Handle object) { enter(object, false); }

void monitor_enter_or_unmount(Handle object) { enter(object, true); }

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
  ListenerExceptions exceptions(true);
  publish([&] { return MonitorWaitBeginning{object, timeout_millis}; });
  exceptions.throw_if_any();
  if (is_interrupted()) {
    publish([&] { return MonitorWaitWoken{object, false}; });
    exceptions.throw_if_any();
    throw_if_interrupted();
  }

  std::optional<Suspension> suspension;
  prepare_to_unmount(suspension);
  if (suspension) return wait_unmounted(object.get(), timeout_millis, *suspension);
  const Nanos start = start_of<VirtualThreadPinned>();
  const bool notified = wait_asleep(object, timeout_millis);
  report_pinning("Object.wait", start);
  exceptions.throw_if_any();
  if (!notified) throw_if_interrupted();  // Else an interrupt stays pending, or the notification would be lost.
}

// Nobody is woken here: a notified thread could do nothing until the caller leaves the monitor.
void monitor_notify(Object* object, bool all) {
  require_ownership(object);
  if (!LockedQueues::may_exist(object)) return;
  const LockedQueues queues(object);
  while (Waiter* waiter = queues->waiting.first()) {
    queues->waiting.remove(*waiter);
    queues->entry_queue_of(*waiter).push_back(*waiter);
    object->status |= kContendedBit;
    if (waiter->waiting_since != 0) waiter->notified_by = Thread::current().current_identity();
    if (waiter->thread == nullptr) {
      mark_notified(virtual_thread_of(*waiter));
      waiter->queued_at = start_of<ContendedMonitorEntered>();  // HotSpot too reports this entry, and no sleeper's.
    } else if (gc::Slot* java_thread = waiter->thread->java_thread) {
      set_status(java_thread->load(), JavaStatus::kBlocked);
    }
    waiter->place = Place::kEntryQueue;
    if (!all) break;
  }
}

bool try_to_acquire_for(Waiter& waiter) {
  auto& unmounted = static_cast<UnmountedWaiter&>(waiter);
  Object* object = unmounted.object->load();
  const bool gave_up_waiting = leave_wait_set(object, waiter);
  if (gave_up_waiting) unmounted.cause = Cause::kUnnotified;
  if (waiter.place == Place::kNowhere && acquire_or_queue(object, waiter, !gave_up_waiting)) return true;
  mark_blocking(Thread::current().current_thread);
  return false;
}

void finish_blocking(Waiter& waiter) {
  const std::unique_ptr<UnmountedWaiter> unmounted(static_cast<UnmountedWaiter*>(&waiter));
  const Handle object(unmounted->object->load());
  const bool is_unnotified = unmounted->cause == Cause::kUnnotified;
  ListenerExceptions exceptions(true);
  try {
    if (unmounted->cause == Cause::kEnter) return finish_entry(object, waiter, exceptions);
    publish([&] { return MonitorWaitWoken{object, is_unnotified && !is_interrupted()}; });
    report_wait(object.get(), waiter, !is_unnotified);
    report_entry(object, waiter);
    exceptions.throw_if_any();
    if (is_unnotified) throw_if_interrupted();
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): the thread holds it for the frames.
  }
}

}  // namespace godwit::vm

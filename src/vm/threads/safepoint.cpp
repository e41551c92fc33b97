// Both sides of a request to stop.
//
// The requester publishes what it asks for, arms the thread's poll, makes every processor execute a fence, and only
// then reads the thread's state. If that is safe, the thread will find its poll armed when it next becomes running. If
// it is running, the thread will answer at a poll, or alert the requester on becoming safe.
//
// Only a thread itself disarms its poll, and it looks for requests after doing so. One that sleeps through a request
// therefore stays armed, and catches up with the collector when it wakes. Later pauses need not touch it at all.
#include "vm/threads/safepoint.h"

#include <linux/membarrier.h>

#include <optional>
#include <stdexcept>
#include <vector>

#include "base/mutex.h"
#include "vm/events.h"
#include "vm/threads/futex.h"

namespace godwit::vm {
namespace {

using Threads = std::vector<Thread*>;

constinit Mutex operation_lock{LockRank::kSafepoint};
constinit Mutex list_lock{LockRank::kThreadList};
/// Changed under both locks, so either is enough to read it.
constinit Threads all_threads;

enum class World : std::uint32_t { kRunning, kPaused };

std::atomic<World> world = World::kRunning;
/// Valid while some thread's handshake is pending or claimed.
const FunctionRef<void(Thread&)>* handshake_work = nullptr;
/// It has the operation lock, which whoever is to resume it would need.
std::atomic<const Thread*> unsuspendable = nullptr;

/// Counts the times that a wanted thread has answered or become safe. The requester sleeps on it.
std::atomic<std::uint32_t> alerts = 0;
std::atomic<bool> requester_sleeps = false;

/// Asked as the library is loaded, when the launcher has one thread. With several, the kernel takes 10 to 20 ms.
const bool can_fence = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;

void fence_all_processors() { GW_CHECK(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0); }

Thread* running_thread_or_null() {
  Thread* self = Thread::current_or_null();
  return self != nullptr && !self->is_safe() ? self : nullptr;
}

/// The operation ahead of ours may be waiting for this very thread, so it is safe while it queues.
void begin_operation() GW_ACQUIRES(operation_lock) {
  Thread* self = running_thread_or_null();
  if (self != nullptr) self->become_safe(ThreadState::kBlocked);
  operation_lock.lock();
  if (self == nullptr) return;
  unsuspendable = self;
  self->become_running();
  unsuspendable = nullptr;
  if (self->suspended == Suspended::kYes) self->poll_limit = Thread::kWanted;
}

/// Arms the threads, and returns once `is_done` has held for each.
void arm_and_await(Threads threads, FunctionRef<bool(Thread&)> is_done) {
  constexpr Nanos kSpinTime = 10'000;
  if (threads.empty()) return;
  // The fence interrupts every busy processor. A thread that has slept through an earlier request needs none.
  bool needs_fence = false;
  for (Thread* thread : threads) {
    if (thread->poll_limit.exchange(Thread::kWanted) != Thread::kWanted || !thread->is_safe()) needs_fence = true;
  }
  if (needs_fence) fence_all_processors();
  const Nanos end_of_spin = monotonic_now() + kSpinTime;
  for (;;) {
    const std::uint32_t alerts_seen = alerts.load();
    std::erase_if(threads, [&](Thread* thread) { return is_done(*thread); });
    if (threads.empty()) return;
    if (monotonic_now() < end_of_spin) continue;
    requester_sleeps = true;
    futex_wait(alerts, alerts_seen);
    requester_sleeps = false;
  }
}

/// Returns how many threads it had to ask.
std::size_t stop_the_world() {
  const Thread* self = running_thread_or_null();
  world = World::kPaused;
  Threads awake;
  for (Thread* thread : all_threads) {
    if (thread != self && !(thread->is_wanted() && thread->is_safe())) awake.push_back(thread);
  }
  const std::size_t count = awake.size();
  arm_and_await(std::move(awake), [](Thread& thread) { return thread.is_safe(); });
  return count;
}

/// Does the handshake's work for `thread`, unless that is done or somebody else is at it.
void try_handshake(Thread& thread) {
  HandshakeState expected = HandshakeState::kPending;
  if (!thread.handshake.compare_exchange_strong(expected, HandshakeState::kClaimed)) return;
  thread.catch_up();
  (*handshake_work)(thread);
  if (thread.handshake.exchange(HandshakeState::kNone) == HandshakeState::kClaimedAndAwaited) {
    futex_wake_all(thread.handshake);
  }
}

}  // namespace

void Thread::alert_requester() {
  ++alerts;
  if (requester_sleeps) futex_wake_all(alerts);
}

void Thread::answer_requests() {
  GW_ASSERT(!NonReentrantScope::is_active());
  is_answering_ = true;
  for (;;) {
    poll_limit = usual_poll_limit();
    if (world == World::kPaused) {
      state = ThreadState::kBlocked;
      alert_requester();
      futex_wait(world, World::kPaused);
      state = ThreadState::kRunning;
      continue;
    }
    HandshakeState seen = handshake.load();
    if (seen == HandshakeState::kNone) {
      if (suspended == Suspended::kNo || unsuspendable == this) break;
      state = ThreadState::kBlocked;
      alert_requester();
      futex_wait(suspended, Suspended::kYes);
      state = ThreadState::kRunning;
    } else if (seen == HandshakeState::kPending) {
      try_handshake(*this);
      alert_requester();
    } else if (handshake.compare_exchange_strong(seen, HandshakeState::kClaimedAndAwaited)) {
      futex_wait(handshake, HandshakeState::kClaimedAndAwaited);
    }
  }
  catch_up();
  is_answering_ = false;
}

void set_suspended(Thread& thread, Suspended suspended) {
  if (thread.suspended.exchange(suspended) == suspended) return;
  thread.poll_limit = Thread::kWanted;
  futex_wake_all(thread.suspended);
}

void prepare_safepoints() {
  if (!can_fence) throw std::runtime_error("The kernel refuses membarrier(2), which Godwit needs to stop threads");
}

void pause_all(FunctionRef<void()> work) {
  static std::uint64_t pauses = 0;
  begin_operation();
  const Nanos start = monotonic_now();
  const std::size_t running = stop_the_world();
  const Nanos all_stopped = monotonic_now();
  work();
  const Nanos work_done = monotonic_now();
  world = World::kRunning;
  futex_wake_all(world);
  const ThreadsStopped pause{++pauses, all_threads.size(), running, start, all_stopped, work_done, monotonic_now()};
  operation_lock.unlock();
  publish([&] { return pause; });
}

GW_THREAD_SAFETY(no_thread_safety_analysis) void pause_for_good() {
  begin_operation();
  stop_the_world();
}

void handshake_some(FunctionRef<bool(Thread&)> choose, FunctionRef<void(Thread&)> work) {
  begin_operation();
  const Nanos start = monotonic_now();
  handshake_work = &work;
  Thread* self = running_thread_or_null();
  Threads others;
  for (Thread* thread : all_threads) {
    if (!choose(*thread)) continue;
    if (thread == self) {
      work(*self);
    } else {
      thread->handshake.store(HandshakeState::kPending, std::memory_order_release);
      others.push_back(thread);
    }
  }
  const std::size_t count = others.size();
  arm_and_await(std::move(others), [](Thread& thread) {
    if (thread.is_safe()) try_handshake(thread);
    return thread.handshake == HandshakeState::kNone;
  });
  operation_lock.unlock();
  publish([&] { return ThreadsStopped{0, count, count, start, 0, 0, monotonic_now()}; });
}

void handshake_all(FunctionRef<void(Thread&)> work) {
  handshake_some([](Thread& /*thread*/) { return true; }, work);
}

void for_each_thread(FunctionRef<void(Thread&)> visit) {
  const Locked locked(list_lock);
  for (Thread* thread : all_threads) visit(*thread);
}

void join_threads(Thread& thread) {
  const Locked operation(operation_lock);
  thread.attach();
  const Locked locked(list_lock);
  all_threads.push_back(&thread);
}

void leave_threads() {
  Thread& self = Thread::current();
  begin_operation();
  {
    const Locked locked(list_lock);
    std::erase(all_threads, &self);
  }
  self.detach();
  operation_lock.unlock();
}

}  // namespace godwit::vm

#include "vm/threads/virtual_thread.h"

#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/parker.h"
#include "vm/threads/safepoint.h"

namespace godwit::vm {
namespace {

/// Those that the VM reads or writes.
enum class State : std::int32_t {
  kRunning = 2,
  kBlocking = 12,
  kBlocked = 13,
  kWaiting = 15,
  kWait = 16,
  kTimedWaiting = 17,
  kTimedWait = 18,
};

constexpr std::string_view kVirtualThread = "java/lang/VirtualThread";

constinit KnownField<State> thread_state{kVirtualThread, "state"};
constinit KnownField<Object*> thread_continuation{kVirtualThread, "cont"};
constinit KnownField<std::int64_t> thread_timeout{kVirtualThread, "timeout"};
constinit KnownField<bool> thread_notified{kVirtualThread, "notified"};
constinit KnownField<bool> thread_is_listed{kVirtualThread, "onWaitingList"};
constinit KnownField<Object*> thread_next{kVirtualThread, "next"};

constinit KnownField<Object*> thread_scheduler{kVirtualThread, "scheduler"};
constinit KnownField<Object*> default_scheduler{kVirtualThread, "DEFAULT_SCHEDULER"};
constinit KnownMethod thread_unblock{kVirtualThread, "unblock", "()V"};

std::atomic<Parker*> unblocker = nullptr;

gc::Slot& first_to_unblock() {
  static gc::Slot* const root = heap().strong_roots().allocate(nullptr);
  return *root;
}

void give_to_unblocker(Object* virtual_thread) {
  Object* first = nullptr;
  do {
    first = first_to_unblock().load();
    thread_next.set(virtual_thread, first);
  } while (first_to_unblock().compare_and_exchange(first, virtual_thread) != first);
  if (Parker* parker = unblocker.load()) parker->raise(Parker::Signal::kPermit);
}

bool has_default_scheduler(Object* virtual_thread) {
  return thread_scheduler.get(virtual_thread) == default_scheduler.get(nullptr);
}

/// Any other scheduler is unknown code, which might wait for the thread that is unmounting. A safepoint.
void help_unblocker() {
  for (Handle thread(first_to_unblock().exchange(nullptr)); thread;) {
    const Handle taken = std::exchange(thread, Handle(thread_next.in(thread.get()).exchange(nullptr)));
    if (!has_default_scheduler(taken.get())) {
      give_to_unblocker(taken.get());
      continue;
    }
    thread_is_listed.in(taken.get()).store(false);
    try {
      thread_unblock.call(taken);
    } catch (const JavaException&) {
      take_thrown();  // The scheduler has refused it, which Java has reported.
    }
  }
}

std::string_view describe(Pin pin) {
  switch (pin) {
    case Pin::kCriticalSection: return "In critical section";
    case Pin::kNone: return "Freeze or preempt failed";
    default: return "Native or VM frame on stack";
  }
}

}  // namespace

void set_current_thread(Object* java_thread) {
  Thread& self = Thread::current();
  const bool mounts = java_thread != self.carrier_thread;
  if (!mounts) publish([&] { return VirtualThreadUnmounting{&self}; });
  const bool helps = !mounts && first_to_unblock().load() != nullptr && has_default_scheduler(self.current_thread);
  self.current_thread = java_thread;
  self.virtual_thread_id.store(mounts ? known::thread_id.get(java_thread) : 0, std::memory_order_relaxed);
  if (mounts) publish([&] { return VirtualThreadMounted{&self}; });
  if (helps) help_unblocker();
}

bool can_unmount() {
  const Thread& self = Thread::current();
  const MountedContinuation* innermost = self.frames.continuation;
  return innermost != nullptr && innermost->is_virtual && find_pin(*innermost) == Pin::kNone &&
         thread_state.get(self.current_thread) == State::kRunning;
}

void report_pinning(std::string_view operation, Nanos start) {
  const MountedContinuation* own = find_virtual_continuation(Thread::current());
  if (own == nullptr || start == 0) return;
  publish([&] { return VirtualThreadPinned{operation, describe(find_pin(*own)), start, monotonic_now()}; });
}

void visit_carrier(std::int64_t id, FunctionRef<void(Thread&)> visit) {
  const auto carries_it = [&](Thread& thread) { return thread.virtual_thread_id == id; };
  handshake_some(carries_it, [&](Thread& thread) {
    if (carries_it(thread) && find_virtual_continuation(thread) != nullptr) visit(thread);
  });
}

Object* continuation_of(Object* virtual_thread) { return thread_continuation.get(virtual_thread); }

void mark_blocking(Object* virtual_thread) { thread_state.set(virtual_thread, State::kBlocking); }

void mark_waiting(Object* virtual_thread, std::int64_t timeout_millis) {
  thread_notified.set(virtual_thread, false);
  thread_timeout.set(virtual_thread, timeout_millis);
  thread_state.set(virtual_thread, timeout_millis == 0 ? State::kWaiting : State::kTimedWaiting);
}

// Java stores the state and then reads the flag, so one side or the other makes the change.
void mark_notified(Object* virtual_thread) {
  thread_notified.in(virtual_thread).store(true);
  State seen = thread_state.get(virtual_thread);
  if (seen == State::kWait || seen == State::kTimedWait) {
    thread_state.in(virtual_thread).compare_exchange_strong(seen, State::kBlocked);
  }
}

void unblock(Object* virtual_thread) {
  if (!thread_is_listed.in(virtual_thread).exchange(true)) give_to_unblocker(virtual_thread);
}

Object* take_threads_to_unblock() {
  Parker& parker = Thread::current().parker;
  unblocker = &parker;
  for (;;) {
    if (Object* first = first_to_unblock().exchange(nullptr)) return first;
    parker.await(Parker::Signal::kPermit);
  }
}

}  // namespace godwit::vm

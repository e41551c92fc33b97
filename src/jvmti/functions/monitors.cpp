// Who holds Java's monitors, and who waits for them.
#include <list>

#include "jvmti/thread_control.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/frames/continuations/frozen_stack.h"
#include "vm/frames/held_monitors.h"
#include "vm/objects/heap_walk.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors/monitor_table.h"
#include "vm/threads/safepoint.h"

namespace godwit::jvmti {
namespace {

using vm::Handle;
using vm::Object;

/// The entries of a lock stack that are those of the platform thread, or else of the virtual thread that it carries.
std::vector<Object*> entered_on(const vm::Thread& thread, bool is_virtual) {
  const vm::MountedContinuation* carried = vm::find_virtual_continuation(thread);
  Word* boundary = carried == nullptr ? thread.locks.top : thread.locks.base + carried->lock_depth;
  std::vector<Object*> objects;
  for (const Word entry : is_virtual ? std::span(boundary, thread.locks.top) : std::span(thread.locks.base, boundary)) {
    objects.push_back(vm::LockStack::object_in(entry));
  }
  return objects;
}

/// Oldest first, once for each time that the thread entered. A monitor that it waits on is among them.
std::vector<Object*> entered_by(const ThreadView& view, bool is_virtual) {
  if (view.thread != nullptr) return entered_on(*view.thread, is_virtual);
  return view.frozen_stack == nullptr ? std::vector<Object*>() : vm::FrozenStack(view.frozen_stack).locked_objects();
}

Object* awaited_by(const ThreadView& view, bool is_virtual) {
  if (view.thread != nullptr)
    return is_virtual == (view.thread->virtual_thread_id != 0) ? view.thread->awaited_monitor : nullptr;
  const vm::Waiter* waiter = view.frozen_stack == nullptr ? nullptr : vm::FrozenStack(view.frozen_stack).waiter();
  return waiter == nullptr ? nullptr : static_cast<const vm::UnmountedWaiter*>(waiter)->object->load();
}

struct Owned {
  Owned(Object* monitor, jint its_depth) : object(monitor), depth(its_depth) {}
  Found object;
  jint depth;
};

/// Newest first, each at its newest entry.
std::list<Owned> owned_by(JavaThread thread) {
  std::list<Owned> owned;
  visit_thread(thread, [&, is_virtual = thread.is_virtual()](ThreadView& view) {
    const std::vector<Object*> entered = entered_by(view, is_virtual);
    std::vector<vm::TraceEntry> trace;
    while (!entered.empty() && view.frames.next())
      trace.push_back({&view.frames.method(), view.frames.walker().activation().bci});
    const std::vector<int> depths = vm::frames_of_monitors(trace, entered.size());
    std::set<Object*> seen{awaited_by(view, is_virtual)};
    for (std::size_t i = entered.size(); i-- > 0;) {
      if (seen.insert(entered[i]).second) owned.emplace_back(entered[i], depths[i]);
    }
  });
  return owned;
}

void get_owned(Call& call, LiveThread thread, jint& count, jobject*& monitors) {
  const std::list<Owned> owned = owned_by(thread);
  jobject* place = call.give_array(owned.size(), count, monitors).data();
  for (const Owned& each : owned) call.give(*place++, each.object.get());
}

void get_owned_with_depths(Call& call, LiveThread thread, jint& count, jvmtiMonitorStackDepthInfo*& monitors) {
  const std::list<Owned> owned = owned_by(thread);
  jvmtiMonitorStackDepthInfo* place = call.give_array(owned.size(), count, monitors).data();
  for (const Owned& each : owned) {
    place->stack_depth = each.depth;
    call.give(place++->monitor, each.object.get());
  }
}

/// A thread in `wait` contends only once it wants to enter again.
void get_contended(Call& call, LiveThread thread, jobject& monitor) {
  std::optional<Found> awaited;
  visit_thread(thread, [&, found = Found(thread.get())](ThreadView& view) {
    const JavaThread same(Handle(found.get()));
    const bool is_blocked = (state_of(same, view) & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0;
    awaited.emplace(is_blocked ? awaited_by(view, same.is_virtual()) : nullptr);
  });
  call.give(monitor, awaited->get());
}

/// The specification leaves virtual threads out of this.
void get_usage(Call& call, SomeObject object, jvmtiMonitorUsage& usage) {
  Handle owner;
  std::vector<Handle> entering;
  std::vector<Handle> waiting;
  usage.entry_count = 0;
  vm::pause_all([&] {
    for (const vm::Thread* thread : vm::paused_threads()) {
      if (thread->awaited_monitor != object.get()) {
        const auto count = static_cast<jint>(std::ranges::count(entered_on(*thread, false), object.get()));
        if (count != 0) owner = Handle(thread->carrier_thread);
        usage.entry_count += count;
      } else if (thread->virtual_thread_id == 0) {
        const bool is_blocked = vm::status_of(thread->carrier_thread) == vm::JavaStatus::kBlocked;
        (is_blocked ? entering : waiting).emplace_back(thread->carrier_thread);
      }
    }
  });
  call.give(usage.owner, owner.get());
  call.give_all(entering, usage.waiter_count, usage.waiters);
  call.give_all(waiting, usage.notify_waiter_count, usage.notify_waiters);
}

}  // namespace

void add_monitor_functions(FunctionTable& table) {
  using enum Capability;
  bind<get_owned, When::kLive, kOwnedMonitorInfo>(table.GetOwnedMonitorInfo);
  bind<get_owned_with_depths, When::kLive, kOwnedMonitorStackDepthInfo>(table.GetOwnedMonitorStackDepthInfo);
  bind<get_contended, When::kLive, kContendedMonitor>(table.GetCurrentContendedMonitor);
  bind<get_usage, When::kLive, kMonitorInfo>(table.GetObjectMonitorUsage);
}

}  // namespace godwit::jvmti

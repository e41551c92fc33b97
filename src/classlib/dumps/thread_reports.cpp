#include "classlib/dumps/thread_reports.h"

#include <algorithm>

#include "base/hash_map.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/frames/held_monitors.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/heap_walk.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/monitors/monitor_table.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/virtual_thread.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::LockStack;
using vm::Object;
using vm::Thread;

constexpr std::string_view kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

constinit vm::KnownClass synchronizer_class{kSynchronizer};
constinit vm::KnownField<Object*> synchronizer_owner{kSynchronizer, "exclusiveOwnerThread"};
constinit vm::KnownField<Object*> park_blocker{"java/lang/Thread", "parkBlocker"};

template <typename Value>
using ByObject = HashMap<const Object*, Value, PointerHash>;

std::vector<Object*> locks_of(const Thread& thread) {
  std::vector<Object*> objects;
  for (const Word entry : std::span(thread.locks.base, thread.locks.top))
    objects.push_back(LockStack::object_in(entry));
  return objects;
}

/// Maps each monitor that is held to its platform thread.
ByObject<Object*> find_holders(const std::vector<Thread*>& threads) {
  ByObject<Object*> holders;
  for (const Thread* thread : threads) {
    for (const Object* monitor : locks_of(*thread)) {
      if (monitor != thread->awaited_monitor) holders[monitor] = thread->carrier_thread;
    }
  }
  return holders;
}

Object* owner_of_synchronizer(Object* object) {
  return vm::is_instance(object, synchronizer_class.get()) ? synchronizer_owner.get(object) : nullptr;
}

Object* owner_of_blocker(const StackReport& report, const ByObject<Object*>& holders) {
  if (report.is_parked) return owner_of_synchronizer(report.blocker.get());
  const auto holder = holders.find(report.blocker.get());
  return holder != holders.end() ? holder->second : nullptr;
}

void set_blocker(StackReport& report, Object* awaited_monitor, bool is_parked) {
  report.is_parked = is_parked && awaited_monitor == nullptr;
  report.blocker = Handle(report.is_parked ? park_blocker.get(report.thread.get()) : awaited_monitor);
}

void add_frames(StackReport& report, const vm::FrameWalker& walk, std::span<Object* const> locks,
                const ReportRequest& request) {
  std::vector<vm::TraceEntry> frames;
  std::vector<int> places;  // Of each frame in the trace. A hidden one shares its caller's.
  for (vm::StackWalker walker(walk); (request.monitors || report.trace.size() < request.max_depth) && walker.next();) {
    const vm::TraceEntry frame{walker.activation().method, walker.activation().bci};
    frames.push_back(frame);
    places.push_back(static_cast<int>(report.trace.size()));
    if (frame.method->is_hidden() || report.trace.size() == request.max_depth) continue;
    report.trace.push_back(frame);
    frame.method->holder->hold();
  }
  if (!request.monitors) return;
  const std::vector<int> holders = vm::frames_of_monitors(frames, locks.size());
  for (std::size_t index = locks.size(); index-- > 0;) {
    const bool is_shown = holders[index] >= 0 && places[holders[index]] < std::ssize(report.trace);
    report.monitors.push_back({Handle(locks[index]), is_shown ? places[holders[index]] : -1});
  }
}

void add_thread(ThreadReport& report, const Thread& thread, const ReportRequest& request) {
  report.is_in_native = thread.state == vm::ThreadState::kNative;
  report.os_id = thread.os_id;
  report.cpu_time = cpu_time_of(thread);
  report.blocked = thread.blocked.until_now();
  report.waited = thread.waited.until_now();
  const std::vector<Object*> locks = locks_of(thread);
  const vm::MountedContinuation* mounted = vm::find_virtual_continuation(thread);
  const std::size_t own_locks = mounted != nullptr ? std::min(mounted->lock_depth, locks.size()) : locks.size();
  add_frames(report, vm::FrameWalker::of_carrier(thread), std::span(locks).first(own_locks), request);
  if (mounted != nullptr) {
    report.carried.thread = Handle(thread.current_thread);
    add_frames(report.carried, {thread, vm::Frame::top(thread), nullptr}, std::span(locks).subspan(own_locks), request);
  }
  const bool is_parked = report.status == vm::JavaStatus::kParked || report.status == vm::JavaStatus::kTimedParked;
  set_blocker(mounted != nullptr ? report.carried : report, thread.awaited_monitor, is_parked);
}

void add_unmounted(StackReport& report) {
  const Handle continuation(vm::continuation_of(report.thread.get()));
  Object* chunk = vm::FrozenStack::chunk_of(continuation.get());
  if (chunk == nullptr) return;
  const vm::FrozenStack frozen(chunk);
  add_frames(report, vm::FrameWalker::of_unmounted(continuation), frozen.locked_objects(), {});
  const auto* waiter = static_cast<const vm::UnmountedWaiter*>(frozen.waiter());
  set_blocker(report, waiter != nullptr ? waiter->object->load() : nullptr, true);
}

void add_synchronizers(std::vector<ThreadReport>& reports) {
  ByObject<ThreadReport*> by_thread;
  for (ThreadReport& report : reports) by_thread[report.thread.get()] = &report;
  vm::for_each_reachable_object([&](Object* object) {
    const Object* owner = owner_of_synchronizer(object);
    if (owner != nullptr && by_thread.contains(owner)) by_thread[owner]->synchronizers.emplace_back(object);
  });
}

}  // namespace

Nanos cpu_time_of(const Thread& thread) {
  clockid_t clock{};
  return pthread_getcpuclockid(thread.os_thread, &clock) == 0 ? read_clock(clock) : -1;
}

// In a pause, so that the locks of all threads are those of one moment and a deadlock can be read from them.
std::vector<ThreadReport> report_threads(const ReportRequest& request) {
  synchronizer_class.get();
  std::vector<std::int64_t> ids = request.ids;
  std::ranges::sort(ids);
  std::vector<ThreadReport> reports;
  vm::pause_all([&] {
    const std::vector<Thread*> threads = vm::paused_threads();
    const ByObject<Object*> holders = find_holders(threads);
    ByObject<const Thread*> attached;
    for (const Thread* thread : threads) attached[thread->carrier_thread] = thread;
    for (const Handle java_thread : vm::live_java_threads()) {
      ThreadReport report{{java_thread}, vm::status_of(java_thread.get())};
      if (!ids.empty() && !std::ranges::binary_search(ids, report.id())) continue;
      // One that has only just been started is not attached.
      if (attached.contains(java_thread.get())) add_thread(report, *attached.at(java_thread.get()), request);
      report.blocker_owner = Handle(owner_of_blocker(report.running(), holders));
      reports.push_back(std::move(report));
    }
    if (request.synchronizers) add_synchronizers(reports);
  });
  return reports;
}

StackReport report_virtual_thread(Handle thread) {
  ThreadReport carrier{{}};
  StackReport report{thread};
  vm::pause_all([&] {
    for (const Thread* each : vm::paused_threads()) {
      if (each->current_thread != thread.get()) continue;
      carrier.status = vm::status_of(each->carrier_thread);
      if (vm::find_virtual_continuation(*each) != nullptr) add_thread(carrier, *each, {});
    }
    if (!carrier.carried.thread) add_unmounted(report);
  });
  return carrier.carried.thread ? carrier.carried : report;
}

std::vector<Deadlock> find_deadlocks(const std::vector<ThreadReport>& reports, bool with_synchronizers) {
  ByObject<const ThreadReport*> by_thread;
  for (const ThreadReport& report : reports) {
    by_thread[report.thread.get()] = &report;
    by_thread[report.running().thread.get()] = &report;
  }
  const auto awaited_by = [&](const ThreadReport& report) -> const ThreadReport* {
    const bool is_stuck =
        report.status == vm::JavaStatus::kBlocked || (with_synchronizers && report.running().is_parked);
    const auto owner = by_thread.find(report.blocker_owner.get());
    return is_stuck && owner != by_thread.end() ? owner->second : nullptr;
  };
  // A thread waits for at most one other, so a walk that meets its own track has found a ring.
  std::vector<Deadlock> deadlocks;
  std::vector<bool> visited(reports.size());
  for (const ThreadReport& start : reports) {
    Deadlock track;
    const ThreadReport* next = &start;
    for (; next != nullptr && !visited[next - reports.data()]; next = awaited_by(*next)) {
      visited[next - reports.data()] = true;
      track.push_back(next);
    }
    const auto ring = std::ranges::find(track, next);
    if (ring != track.end()) deadlocks.emplace_back(ring, track.end());
  }
  return deadlocks;
}

}  // namespace godwit::classlib

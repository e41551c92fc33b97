#include "classlib/service/thread_reports.h"

#include <algorithm>

#include "base/hash_map.h"
#include "vm/frames/held_monitors.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/heap_walk.h"
#include "vm/threads/safepoint.h"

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

std::span<const Word> locks_of(const Thread& thread) { return {thread.locks.base, thread.locks.top}; }

ByObject<Object*> owners_of_monitors(const std::vector<Thread*>& threads) {
  ByObject<Object*> owners;
  for (const Thread* thread : threads) {
    for (const Word entry : locks_of(*thread)) {
      const Object* monitor = LockStack::object_in(entry);
      if (monitor != thread->awaited_monitor) owners[monitor] = thread->current_thread;
    }
  }
  return owners;
}

Object* owner_of_synchronizer(Object* object) {
  return vm::is_instance(object, synchronizer_class.get()) ? synchronizer_owner.get(object) : nullptr;
}

void add_blocker(ThreadReport& report, const Thread& thread, const ByObject<Object*>& monitor_owners) {
  if (thread.awaited_monitor != nullptr) {
    report.blocker = Handle(thread.awaited_monitor);
    const auto owner = monitor_owners.find(thread.awaited_monitor);
    if (owner != monitor_owners.end()) report.blocker_owner = Handle(owner->second);
  } else if (report.is_parked()) {
    report.blocker = Handle(park_blocker.get(thread.current_thread));
    report.blocker_owner = Handle(owner_of_synchronizer(report.blocker.get()));
  }
}

void add_stack(ThreadReport& report, const Thread& thread, const ReportRequest& request) {
  std::vector<vm::TraceEntry> frames;
  std::vector<int> places;  // Of each frame in the trace. A hidden one shares its caller's.
  for (vm::StackWalker walker(thread);
       (request.monitors || report.trace.size() < request.max_depth) && walker.next();) {
    const vm::TraceEntry frame{walker.activation().method, walker.activation().bci};
    frames.push_back(frame);
    places.push_back(static_cast<int>(report.trace.size()));
    if (frame.method->is_hidden() || report.trace.size() == request.max_depth) continue;
    report.trace.push_back(frame);
    frame.method->holder->hold();
  }
  if (!request.monitors) return;
  const std::span<const Word> locks = locks_of(thread);
  const std::vector<int> holders = vm::frames_of_monitors(frames, locks.size());
  for (std::size_t index = locks.size(); index-- > 0;) {
    const bool is_shown = holders[index] >= 0 && places[holders[index]] < std::ssize(report.trace);
    report.monitors.push_back({Handle(LockStack::object_in(locks[index])), is_shown ? places[holders[index]] : -1});
  }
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
    const ByObject<Object*> monitor_owners = owners_of_monitors(threads);
    for (const Thread* thread : threads) {
      const auto identity = thread->identity();
      if (identity == nullptr || thread->java_thread == nullptr) continue;
      if (!ids.empty() && !std::ranges::binary_search(ids, identity->java_id)) continue;
      reports.push_back({.thread = Handle(thread->carrier_thread),
                         .identity = identity,
                         .status = vm::status_of(thread->carrier_thread),
                         .is_in_native = thread->state == vm::ThreadState::kNative,
                         .cpu_time = cpu_time_of(*thread),
                         .carried_id = thread->virtual_thread_id});
      add_blocker(reports.back(), *thread, monitor_owners);
      add_stack(reports.back(), *thread, request);
    }
    if (request.synchronizers) add_synchronizers(reports);
  });
  std::ranges::sort(reports, {}, [](const ThreadReport& report) { return report.identity->java_id; });
  return reports;
}

std::vector<Deadlock> find_deadlocks(const std::vector<ThreadReport>& reports, bool with_synchronizers) {
  ByObject<const ThreadReport*> by_thread;
  for (const ThreadReport& report : reports) by_thread[report.thread.get()] = &report;
  const auto awaited_by = [&](const ThreadReport& report) -> const ThreadReport* {
    const bool is_stuck = report.status == vm::JavaStatus::kBlocked || (with_synchronizers && report.is_parked());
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

// ThreadMXBean. Like HotSpot's, it knows only platform threads.
#include <algorithm>

#include "base/hash_map.h"
#include "classlib/dumps/thread_reports.h"
#include "classlib/management/beans.h"
#include "classlib/reflection/objects.h"
#include "classlib/reflection/stack_trace.h"
#include "classlib/system/registration.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::classlib {
namespace {

using vm::Handle;
using vm::kBuiltin;
using vm::Object;
using vm::Thread;

constinit vm::KnownClass info_class{"java/lang/management/ThreadInfo"};
constinit vm::KnownMethod new_info{
    "java/lang/management/ThreadInfo", "<init>",
    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

// The measures are always taken. These only say whether they are given out.
std::atomic<bool> shows_contention = false;
std::atomic<bool> shows_cpu_time = true;
std::atomic<bool> shows_allocation = true;

template <std::atomic<bool>& kSwitch>
bool get() {
  return kSwitch;
}

template <std::atomic<bool>& kSwitch>
void set(bool is_on) {
  kSwitch = is_on;
}

// Counts.

std::int64_t started_count() { return vm::thread_counts().started; }
std::int32_t live_count() { return vm::thread_counts().live; }
std::int32_t peak_count() { return vm::thread_counts().peak; }

std::int32_t daemon_count() {
  const auto is_daemon = [](Handle thread) { return vm::is_daemon_thread(thread.get()); };
  return static_cast<std::int32_t>(std::ranges::count_if(vm::live_java_threads(), is_daemon));
}

// Measures of one thread.

using Measure = std::int64_t (*)(const Thread&);

/// Linux names a thread's clocks by its id, above three bits that choose among them.
std::int64_t user_time_of(const Thread& thread) {
  constexpr unsigned kThreadUserClock = 5;
  return std::min(read_clock(static_cast<clockid_t>(~thread.os_id << 3U | kThreadUserClock)), cpu_time_of(thread));
}

std::int64_t allocation_of(const Thread& thread) { return static_cast<std::int64_t>(thread.allocated_bytes()); }

/// By Java id.
using Measures = HashMap<std::int64_t, std::int64_t>;

/// A thread that is not alive has -1, and one that has yet to run has 0.
Measures measure_threads(Measure measure, std::span<const std::int64_t> ids) {
  Measures found;
  for (const std::int64_t id : ids) found[id] = vm::is_thread_alive(id) ? 0 : -1;
  const auto entry_for = [&](const Thread& thread) {
    const auto identity = thread.identity();
    return identity == nullptr ? found.end() : found.find(identity->java_id);
  };
  vm::handshake_some([&](Thread& thread) { return entry_for(thread) != found.end() && entry_for(thread)->second == 0; },
                     [&](Thread& thread) { entry_for(thread).value() = measure(thread); });
  return found;
}

/// The id 0 is the current thread.
template <Measure kMeasure>
std::int64_t measure_one(std::int64_t id) {
  return id == 0 ? kMeasure(Thread::current()) : measure_threads(kMeasure, {&id, 1}).at(id);
}

std::vector<std::int64_t> ids_in(Handle array) {
  const std::span<const std::int64_t> ids = array.array()->elements<std::int64_t>();
  return {ids.begin(), ids.end()};
}

template <Measure kMeasure>
void measure_many(Handle id_array, Handle results) {
  const std::vector<std::int64_t> ids = ids_in(id_array);
  const Measures found = measure_threads(kMeasure, ids);
  std::ranges::transform(ids, results.array()->elements<std::int64_t>().begin(), [&](auto id) { return found.at(id); });
}

std::atomic<std::int64_t> allocation_of_ended_threads = 0;

/// It never falls, although a thread that ends during the sum may be missed.
std::int64_t total_allocation() {
  static std::atomic<std::int64_t> highest = 0;
  std::atomic<std::int64_t> total = allocation_of_ended_threads.load();
  vm::handshake_all([&](Thread& thread) { total += thread.java_thread != nullptr ? allocation_of(thread) : 0; });
  std::int64_t seen = highest;
  while (seen < total && !highest.compare_exchange_weak(seen, total)) {
  }
  return highest;
}

void reset_contention_times() {
  vm::handshake_all([](Thread& thread) {
    thread.blocked.restart_timing();
    thread.waited.restart_timing();
  });
}

// ThreadInfo.

/// Without the one that it has given up to wait.
std::vector<HeldMonitor> owned_monitors(const ThreadReport& report) {
  std::vector<HeldMonitor> owned = report.monitors;
  if (!report.is_parked) std::erase_if(owned, [&](auto& held) { return held.object.get() == report.blocker.get(); });
  return owned;
}

Object* make_info(const ThreadReport& report) {
  constexpr std::int32_t kInNative = 0x400000;
  const auto millis = [](const vm::WaitTally& tally) { return shows_contention ? tally.time / kNanosPerMilli : -1; };
  const std::vector<HeldMonitor> held = owned_monitors(report);
  const Handle trace(make_stack_trace_elements(report.trace));
  const Handle monitors(map_to_array(vm::known::object_class, held, [](auto& each) { return each.object.get(); }));
  const Handle depths(vm::allocate_array(vm::Type::kInt, static_cast<std::int32_t>(held.size())));
  std::ranges::transform(held, depths.array()->elements<std::int32_t>().begin(), &HeldMonitor::frame);
  const Handle locks(
      map_to_array(vm::known::object_class, report.synchronizers, [](Handle lock) { return lock.get(); }));
  const std::int32_t state = static_cast<std::int32_t>(report.status) | (report.is_in_native ? kInNative : 0);
  return new_info
      .construct(report.thread, state, report.blocker, report.blocker_owner, report.blocked.count,
                 millis(report.blocked), report.waited.count, millis(report.waited), trace, monitors, depths, locks)
      .get();
}

/// All threads if there are no ids, and else one element for each, which is null unless the thread is alive.
Object* dump_threads(Handle ids, bool monitors, bool synchronizers, std::int32_t max_depth) {
  if (ids && ids.array()->length == 0) return vm::allocate_array(info_class.get().array_class(), 0);
  const ReportRequest request{.ids = ids ? ids_in(ids) : std::vector<std::int64_t>{},
                              .max_depth = max_depth < 0 ? SIZE_MAX : max_depth,
                              .monitors = monitors,
                              .synchronizers = synchronizers};
  const std::vector<ThreadReport> reports = report_threads(request);
  if (!ids) return map_to_array(info_class, reports, make_info);
  return map_to_array(info_class, request.ids, [&](std::int64_t id) {
    const auto found = std::ranges::lower_bound(reports, id, {}, &ThreadReport::id);
    return found != reports.end() && found->id() == id ? make_info(*found) : nullptr;
  });
}

void fill_infos(Handle ids, std::int32_t max_depth, Handle results) {
  auto* infos = static_cast<vm::Array*>(dump_threads(ids, false, false, max_depth));
  gc::copy_slots(infos->elements<gc::Slot>().data(), results.array()->elements<gc::Slot>().data(), infos->length);
}

template <bool kWithSynchronizers>
Object* deadlocked_threads() {
  const std::vector<ThreadReport> reports = report_threads({.max_depth = 0, .monitors = false});
  Deadlock all;
  for (const Deadlock& ring : find_deadlocks(reports, kWithSynchronizers))
    all.insert(all.end(), ring.begin(), ring.end());
  if (all.empty()) return nullptr;
  return map_to_array(vm::known::thread_class, all, [](const ThreadReport* report) { return report->thread.get(); });
}

}  // namespace

void register_thread_beans() {
  Channel<vm::ThreadEnding>::subscribe(
      [](const vm::ThreadEnding& event) { allocation_of_ended_threads += allocation_of(*event.thread); });
  register_builtins("sun/management/VMManagementImpl",
                    {
                        {"isThreadContentionMonitoringEnabled", kBuiltin<get<shows_contention>>},
                        {"isThreadCpuTimeEnabled", kBuiltin<get<shows_cpu_time>>},
                        {"isThreadAllocatedMemoryEnabled", kBuiltin<get<shows_allocation>>},
                        {"getTotalThreadCount", kBuiltin<started_count>},
                        {"getLiveThreadCount", kBuiltin<live_count>},
                        {"getPeakThreadCount", kBuiltin<peak_count>},
                        {"getDaemonThreadCount", kBuiltin<daemon_count>},
                    });
  register_builtins("sun/management/ThreadImpl",
                    {
                        {"setThreadContentionMonitoringEnabled0", kBuiltin<set<shows_contention>>},
                        {"setThreadCpuTimeEnabled0", kBuiltin<set<shows_cpu_time>>},
                        {"setThreadAllocatedMemoryEnabled0", kBuiltin<set<shows_allocation>>},
                        {"resetPeakThreadCount0", kBuiltin<vm::reset_peak_thread_count>},
                        {"resetContentionTimes0", kBuiltin<reset_contention_times>},
                        {"getThreadTotalCpuTime0", kBuiltin<measure_one<cpu_time_of>>},
                        {"getThreadTotalCpuTime1", kBuiltin<measure_many<cpu_time_of>>},
                        {"getThreadUserCpuTime0", kBuiltin<measure_one<user_time_of>>},
                        {"getThreadUserCpuTime1", kBuiltin<measure_many<user_time_of>>},
                        {"getThreadAllocatedMemory0", kBuiltin<measure_one<allocation_of>>},
                        {"getThreadAllocatedMemory1", kBuiltin<measure_many<allocation_of>>},
                        {"getTotalThreadAllocatedMemory", kBuiltin<total_allocation>},
                        {"getThreadInfo1", kBuiltin<fill_infos>},
                        {"dumpThreads0", kBuiltin<dump_threads>},
                        {"findMonitorDeadlockedThreads0", kBuiltin<deadlocked_threads<false>>},
                        {"findDeadlockedThreads0", kBuiltin<deadlocked_threads<true>>},
                    });
}

}  // namespace godwit::classlib

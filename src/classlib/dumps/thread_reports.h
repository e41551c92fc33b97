// What threads were doing at one moment, for thread dumps and ThreadMXBean.
//
// The handles in a report belong to the scope that asked for it, which also keeps the classes of its frames loaded.
#pragma once

#include <climits>
#include <vector>

#include "vm/objects/backtrace.h"
#include "vm/threads/java_thread.h"

namespace godwit::classlib {

struct HeldMonitor {
  vm::Handle object;
  int frame;  // An index in the trace, or -1.
};

/// Of a platform thread or a virtual one.
struct StackReport {
  vm::Handle thread;
  std::vector<vm::TraceEntry> trace{};
  /// Newest first. One that the thread has given up to wait is among them.
  std::vector<HeldMonitor> monitors{};
  /// The monitor that it is queued for or waits on, or else the object that it has parked for.
  vm::Handle blocker{};
  bool is_parked = false;

  std::int64_t id() const { return vm::known::thread_id.get(thread.get()); }
};

/// Of a platform thread.
struct ThreadReport : StackReport {
  vm::JavaStatus status = vm::JavaStatus::kRunnable;
  bool is_in_native = false;
  std::int64_t os_id = 0;
  Nanos cpu_time = 0;
  vm::WaitTally blocked{};
  vm::WaitTally waited{};
  /// The virtual thread that is mounted here, if its `thread` is not null. It is then the one that has any blocker.
  StackReport carried{};
  /// The thread that holds the blocker. For a monitor it is a platform thread, which may be the holder's carrier.
  vm::Handle blocker_owner{};
  /// The locks of java.util.concurrent that it holds.
  std::vector<vm::Handle> synchronizers{};

  const StackReport& running() const { return carried.thread ? carried : *this; }
};

struct ReportRequest {
  std::vector<std::int64_t> ids{};  // Empty for all platform threads.
  std::size_t max_depth = SIZE_MAX;
  bool monitors = true;
  bool synchronizers = false;  // This takes a walk of the whole heap.
};

/// In the order of their ids. A safepoint.
std::vector<ThreadReport> report_threads(const ReportRequest& request);

/// Mounted or not. A safepoint.
StackReport report_virtual_thread(vm::Handle thread);

/// Each is a ring of threads in which every one waits for a lock of the next. No safepoint.
using Deadlock = std::vector<const ThreadReport*>;
std::vector<Deadlock> find_deadlocks(const std::vector<ThreadReport>& reports, bool with_synchronizers);

/// The thread is the current one, or is stopped.
Nanos cpu_time_of(const vm::Thread& thread);

}  // namespace godwit::classlib

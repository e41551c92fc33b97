// What the platform threads were doing at one moment, for thread dumps and ThreadMXBean.
#pragma once

#include <climits>
#include <memory>
#include <vector>

#include "vm/objects/backtrace.h"
#include "vm/threads/java_thread.h"

namespace godwit::classlib {

struct HeldMonitor {
  vm::Handle object;
  int frame;  // An index in the trace, or -1.
};

/// Its handles belong to the scope that asked for it, which also keeps the classes of its frames loaded.
struct ThreadReport {
  vm::Handle thread;
  std::shared_ptr<const vm::ThreadIdentity> identity;
  vm::JavaStatus status;
  bool is_in_native;
  Nanos cpu_time;
  std::int64_t carried_id;  // Of the mounted virtual thread, or 0.
  /// The monitor that it is queued for or waits on, or the object that it has parked for, and the Thread that owns it.
  vm::Handle blocker{};
  vm::Handle blocker_owner{};

  std::vector<vm::TraceEntry> trace{};
  std::vector<HeldMonitor> monitors{};      // Newest first. The blocker is among them if it was entered before a wait.
  std::vector<vm::Handle> synchronizers{};  // The locks of java.util.concurrent.

  bool is_parked() const { return status == vm::JavaStatus::kParked || status == vm::JavaStatus::kTimedParked; }
};

struct ReportRequest {
  std::vector<std::int64_t> ids{};  // Empty for all threads.
  std::size_t max_depth = SIZE_MAX;
  bool monitors = true;
  bool synchronizers = false;  // This takes a walk of the whole heap.
};

/// In the order of their ids. A safepoint.
std::vector<ThreadReport> report_threads(const ReportRequest& request);

/// Each is a ring of threads in which every one waits for a lock of the next. No safepoint.
using Deadlock = std::vector<const ThreadReport*>;
std::vector<Deadlock> find_deadlocks(const std::vector<ThreadReport>& reports, bool with_synchronizers);

/// The thread is inside `for_each_thread`, a pause or a handshake, and so has not ended.
Nanos cpu_time_of(const vm::Thread& thread);

}  // namespace godwit::classlib

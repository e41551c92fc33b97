#include "jfr/sources/periodic.h"

#include <algorithm>

#include "jfr/sources/library_events.h"
#include "jfr/sources/machine.h"
#include "jfr/sources/methods.h"
#include "jfr/sources/statistics.h"

namespace godwit::jfr {
namespace {

struct Task {
  TypeName event;
  void (*commit)();
  /// For a running total, which a chunk should have however short it is.
  bool ends_every_chunk = false;
};

constexpr Task kTasks[] = {
    {"jdk.JVMInformation", commit_vm_information},
    {"jdk.InitialSystemProperty", commit_system_properties},
    {"jdk.InitialEnvironmentVariable", commit_environment},
    {"jdk.OSInformation", commit_os_information},
    {"jdk.CPUInformation", commit_cpu_information},
    {"jdk.VirtualizationInformation", commit_virtualization},
    {"jdk.PhysicalMemory", commit_physical_memory},
    {"jdk.ContainerConfiguration", commit_container_configuration},
    {"jdk.CPULoad", commit_cpu_load},
    {"jdk.ThreadCPULoad", commit_thread_cpu_loads},
    {"jdk.GCConfiguration", commit_gc_configuration},
    {"jdk.GCHeapConfiguration", commit_heap_configuration},
    {"jdk.ObjectCount", commit_object_counts},
    {"jdk.ThreadAllocationStatistics", commit_thread_allocations},
    {"jdk.ClassLoaderStatistics", commit_loader_statistics},
    {"jdk.ClassLoadingStatistics", commit_class_counts, true},
    {"jdk.JavaThreadStatistics", commit_thread_counts, true},
    {"jdk.MethodTiming", commit_method_timings, true},
    {"godwit.MethodCounter", commit_method_counters, true},
    {"jdk.ExceptionStatistics", commit_exception_count, true},
};

}  // namespace

PeriodicEvents::PeriodicEvents() : schedules_(std::size(kTasks)) {}

void PeriodicEvents::configure(const Settings& settings) {
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    const EventSettings& event = settings[kTasks[row].event.index];
    Schedule& schedule = schedules_[row];
    const Period period = event.enabled ? event.period : Period{};
    if (period.interval != schedule.period.interval) {
      schedule.due = period.interval == 0 ? kNever : monotonic_now() + period.interval;
    }
    schedule.period = period;
  }
}

void PeriodicEvents::begin_chunk() {
  for (Schedule& schedule : schedules_) schedule.has_begun_chunk = false;
}

void PeriodicEvents::end_chunk() const {
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    const Period& period = schedules_[row].period;
    if (period.at_chunk_end || (kTasks[row].ends_every_chunk && period.interval != 0)) kTasks[row].commit();
  }
}

Nanos PeriodicEvents::run_due(Nanos now) {
  Nanos next = kNever;
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    Schedule& schedule = schedules_[row];
    const bool begins_chunk = schedule.period.at_chunk_begin && !std::exchange(schedule.has_begun_chunk, true);
    if (begins_chunk || schedule.due <= now) kTasks[row].commit();
    if (schedule.due <= now) schedule.due = next_due(schedule.due, schedule.period.interval, now);
    next = std::min(next, schedule.due);
  }
  return next;
}

}  // namespace godwit::jfr

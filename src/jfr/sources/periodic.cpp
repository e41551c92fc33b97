#include "jfr/sources/periodic.h"

#include <algorithm>

#include "jfr/service_thread.h"
#include "jfr/sources/library_events.h"
#include "jfr/sources/machine.h"
#include "jfr/sources/methods.h"
#include "jfr/sources/statistics.h"

namespace godwit::jfr {
namespace {

enum class Subject : std::uint8_t {
  kSurroundings,  // The machine or the command line, which can be read while the VM boots.
  kVm,
  kRunningTotal,  // Of the VM. A chunk should have it however short it is.
};
using enum Subject;

struct Task {
  TypeName event;
  void (*commit)();
  Subject subject = kVm;
};

constexpr Task kTasks[] = {
    {"jdk.JVMInformation", commit_vm_information, kSurroundings},
    {"jdk.InitialSystemProperty", commit_system_properties, kSurroundings},
    {"jdk.InitialEnvironmentVariable", commit_environment, kSurroundings},
    {"jdk.OSInformation", commit_os_information, kSurroundings},
    {"jdk.CPUInformation", commit_cpu_information, kSurroundings},
    {"jdk.VirtualizationInformation", commit_virtualization, kSurroundings},
    {"jdk.PhysicalMemory", commit_physical_memory, kSurroundings},
    {"jdk.ContainerConfiguration", commit_container_configuration, kSurroundings},
    {"jdk.CPULoad", commit_cpu_load},
    {"jdk.ThreadCPULoad", commit_thread_cpu_loads},
    {"jdk.GCConfiguration", commit_gc_configuration, kSurroundings},
    {"jdk.GCHeapConfiguration", commit_heap_configuration, kSurroundings},
    {"jdk.ObjectCount", commit_object_counts},
    {"jdk.ThreadAllocationStatistics", commit_thread_allocations},
    {"jdk.ClassLoaderStatistics", commit_loader_statistics},
    {"jdk.ClassLoadingStatistics", commit_class_counts, kRunningTotal},
    {"jdk.JavaThreadStatistics", commit_thread_counts, kRunningTotal},
    {"jdk.MethodTiming", commit_method_timings, kRunningTotal},
    {"godwit.MethodCounter", commit_method_counters, kRunningTotal},
    {"jdk.ExceptionStatistics", commit_exception_count, kRunningTotal},
};

}  // namespace

PeriodicEvents::PeriodicEvents() : schedules_(std::size(kTasks)) {}

void PeriodicEvents::configure(const Settings& settings) {
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    const EventSettings& event = settings[kTasks[row].event.index];
    Schedule& schedule = schedules_[row];
    const Period period = event.enabled ? event.period : Period{};
    if (period.interval != schedule.period.interval) {
      schedule.due = next_beat(period.interval, monotonic_now() + period.interval / 2);
    }
    schedule.period = period;
  }
}

void PeriodicEvents::begin_chunk() {
  for (Schedule& schedule : schedules_) schedule.has_begun_chunk = false;
}

void PeriodicEvents::run_early() {
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    if (kTasks[row].subject == kSurroundings && schedules_[row].take_beginning()) kTasks[row].commit();
  }
}

void PeriodicEvents::end_chunk() {
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    const Period& period = schedules_[row].period;
    const bool is_total = kTasks[row].subject == kRunningTotal && period.interval != 0;
    if (schedules_[row].take_beginning() || period.at_chunk_end || is_total) kTasks[row].commit();
  }
}

Nanos PeriodicEvents::run_due(Nanos now) {
  Nanos next = kNever;
  for (std::size_t row = 0; row < schedules_.size(); ++row) {
    Schedule& schedule = schedules_[row];
    if (schedule.take_beginning() || schedule.due <= now) kTasks[row].commit();
    if (schedule.due <= now) schedule.due = next_beat(schedule.period.interval, now);
    next = std::min(next, schedule.due);
  }
  return next;
}

}  // namespace godwit::jfr

#include "jfr/sources/periodic.h"

#include <unistd.h>

#include <algorithm>

#include "base/options.h"
#include "jfr/events/commit.h"
#include "jfr/sources/redaction.h"
#include "vm/classes/loader.h"

namespace godwit::jfr {
namespace {

/// jdk.ActiveRecording's word for no limit.
constexpr std::int64_t kUnlimitedMillis = std::numeric_limits<std::int64_t>::max();

std::string_view property(std::string_view name) {
  std::string_view last;
  for (const auto& [key, value] : options().properties) {
    if (key == name) last = value;
  }
  return last;
}

void record_class_counts() {
  const vm::ClassCounts counts = vm::class_counts();
  commit<"jdk.ClassLoadingStatistics">(monotonic_now(), counts.loaded, counts.unloaded);
}

void record_vm(std::int64_t start_millis) {
  commit<"jdk.JVMInformation">(monotonic_now(), "Godwit", property("java.vm.version"),
                               redact_arguments(options().arguments), "", redact_command(property("sun.java.command")),
                               start_millis, getpid());
}

void record_recording(const Parameters& parameters, std::string_view destination, std::int64_t start_millis) {
  commit<"jdk.ActiveRecording">(monotonic_now(), /*id=*/1, parameters.name, destination, /*disk=*/true,
                                /*maxAge=*/kUnlimitedMillis, parameters.flush_interval / kNanosPerMilli, /*maxSize=*/0,
                                start_millis,
                                parameters.duration == 0 ? kUnlimitedMillis : parameters.duration / kNanosPerMilli);
}

}  // namespace

PeriodicEvents::PeriodicEvents(const Parameters& parameters, const std::string& destination, Nanos start) {
  const auto add = [&](TypeName event, std::function<void()> commit) {
    const EventSettings& settings = parameters.settings[event.index];
    const Nanos due = settings.period.interval == 0 ? kNever : start + settings.period.interval;
    if (settings.enabled) tasks_.push_back({settings.period, due, std::move(commit)});
  };
  const Nanos wall_start = wall_clock_now() - (monotonic_now() - start);
  const Nanos vm_start = wall_start - parameters.delay;
  add("jdk.ClassLoadingStatistics", record_class_counts);
  add("jdk.JVMInformation", [=] { record_vm(vm_start / kNanosPerMilli); });
  add("jdk.ActiveRecording",
      [=, &parameters] { record_recording(parameters, destination, wall_start / kNanosPerMilli); });
}

void PeriodicEvents::begin_chunk() const {
  for (const Task& task : tasks_) {
    if (task.period.at_chunk_begin) task.commit();
  }
}

void PeriodicEvents::end_chunk() const {
  for (const Task& task : tasks_) {
    if (task.period.at_chunk_end) task.commit();
  }
}

Nanos PeriodicEvents::run_due(Nanos now) {
  Nanos next = kNever;
  for (Task& task : tasks_) {
    if (task.due <= now) {
      task.commit();
      task.due = next_due(task.due, task.period.interval, now);
    }
    next = std::min(next, task.due);
  }
  return next;
}

}  // namespace godwit::jfr

#include "jfr/sources/statistics.h"

#include <unistd.h>

#include <map>

#include "base/hash_map.h"
#include "base/options.h"
#include "gc/cycle/workers.h"
#include "gc/events.h"
#include "jfr/control/recording.h"
#include "jfr/events/commit.h"
#include "jfr/service_thread.h"
#include "jfr/sources/redaction.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/heap_walk.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::jfr {
namespace {

Nanos vm_start = 0;  // Since 1970.
std::atomic<std::uint32_t> last_cycle = 0;
std::atomic<std::int64_t> daemon_count = 0;

void count_thread(const vm::Thread& thread, int change) {
  if (vm::is_daemon_thread(thread.carrier_thread)) daemon_count += change;
}

/// In the thread that drives the collector, which does little between two cycles.
void count_cycle(const gc::CycleEnded& cycle) {
  static thread_local CpuTime last_total{};
  const CpuTime before = std::exchange(last_total, gc::cpu_time_with_helpers());
  commit<"jdk.GCCPUTime">(cycle.end, cycle.id, last_total.user - before.user, last_total.system - before.system,
                          cycle.end - cycle.start);
  last_cycle = cycle.id;
}

}  // namespace

void start_statistics() {
  vm_start = wall_clock_now();
  Channel<vm::ThreadStarted>::subscribe([](const vm::ThreadStarted& event) { count_thread(*event.thread, 1); });
  Channel<vm::ThreadEnding>::subscribe([](const vm::ThreadEnding& event) { count_thread(*event.thread, -1); });
  Channel<gc::CycleEnded>::subscribe(count_cycle);
}

void commit_vm_information() {
  commit<"jdk.JVMInformation">(
      monotonic_now(), "Godwit", initial_property("java.vm.version"), redact_arguments(options().arguments), Text{},
      redact_command(initial_property("sun.java.command")), vm_start / kNanosPerMilli, getpid());
}

void commit_system_properties() {
  const Nanos now = monotonic_now();
  std::map<std::string_view, std::string_view> last_values;
  for (const auto& [name, value] : options().properties) last_values[name] = value;
  for (const auto& [name, value] : last_values)
    commit<"jdk.InitialSystemProperty">(now, name, redact_value(name, value));
}

void commit_gc_configuration() {
  const bool collects = !options().use_epsilon_gc;
  const unsigned fixed = options().collector_threads;
  commit<"jdk.GCConfiguration">(monotonic_now(), collects ? "Godwit Minor" : "N/A", collects ? "Godwit Major" : "N/A",
                                /*parallelGCThreads=*/fixed != 0 ? fixed : options().processors,
                                /*concurrentGCThreads=*/fixed != 0 ? fixed : std::max(options().processors / 4, 1U),
                                /*usesDynamicGCThreads=*/fixed == 0, /*isExplicitGCConcurrent=*/true,
                                !options().explicit_gc,
                                /*pauseTarget=*/kNoValue, /*gcTimeRatio=*/0);
}

void commit_heap_configuration() {
  const std::size_t initial = options().initial_heap_size;
  commit<"jdk.GCHeapConfiguration">(monotonic_now(), initial, vm::heap().max_size(), initial,
                                    /*usesCompressedOops=*/false, "N/A", kWordSize, /*heapAddressBits=*/64);
}

void commit_class_counts() {
  const vm::ClassCounts counts = vm::class_counts();
  commit<"jdk.ClassLoadingStatistics">(monotonic_now(), counts.loaded, counts.unloaded);
}

// The writer is safe here, so no safepoint waits while it waits for the loaders' lock. It commits under that lock, and
// so before the collector can free what the event names.
void commit_loader_statistics() {
  const Nanos now = monotonic_now();
  vm::for_each_loader([&](vm::Loader& loader) {
    const auto [named, hidden] = loader.census();
    commit<"jdk.ClassLoaderStatistics">(now, &loader, loader.parent(), address_of(&loader), named.count, named.bytes,
                                        named.bytes, hidden.count, hidden.bytes, hidden.bytes);
  });
}

void commit_thread_counts() {
  const vm::ThreadCounts counts = vm::thread_counts();
  commit<"jdk.JavaThreadStatistics">(monotonic_now(), counts.live, daemon_count.load(), counts.started, counts.peak);
}

void commit_thread_allocations() {
  const Nanos now = monotonic_now();
  // A thread's count can be read only while it stands still.
  vm::handshake_some([](vm::Thread& thread) { return thread.identity() != nullptr; },
                     [&](vm::Thread& thread) {
                       commit<"jdk.ThreadAllocationStatistics">(now, thread.allocated_bytes(),
                                                                info_of(thread.identity().get()));
                     });
}

void commit_object_counts() {
  constexpr std::size_t kSmallestShare = 200;  // A class with less than half a percent is left out.
  struct Total {
    std::size_t count;
    std::size_t bytes;
  };
  const RunningScope running;
  vm::pause_all([] {
    HashMap<const vm::Class*, Total, PointerHash> totals;
    std::size_t all_bytes = 0;
    vm::for_each_reachable_object([&](vm::Object* object) {
      Total& total = totals[&vm::Class::of(object)];
      ++total.count;
      total.bytes += object->size();
      all_bytes += object->size();
    });
    const Nanos now = monotonic_now();
    for (const auto& [type, total] : totals) {
      if (total.bytes >= all_bytes / kSmallestShare)
        commit<"jdk.ObjectCount">(now, last_cycle.load(), type, total.count, total.bytes);
    }
  });
}

}  // namespace godwit::jfr

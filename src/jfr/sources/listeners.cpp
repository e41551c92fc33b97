#include "jfr/sources/listeners.h"

#include "gc/events.h"
#include "gc/memory/region.h"
#include "jfr/events/commit.h"
#include "vm/events.h"

namespace godwit::jfr {
namespace {

void record(const vm::ThreadStarted& event) {
  // The thread may have been attached before, as another java.lang.Thread.
  announce_current_thread();
  commit<"jdk.ThreadStart">(monotonic_now(), CurrentStack{}, info_of(event.thread->identity().get()), info_of(nullptr));
}

void record(const vm::ThreadEnding& event) {
  commit<"jdk.ThreadEnd">(monotonic_now(), info_of(event.thread->identity().get()));
}

void record(const vm::ContendedMonitorEntered& event) {
  commit<"jdk.JavaMonitorEnter">(event.start, event.end - event.start, CurrentStack{}, event.monitor_class,
                                 info_of(event.previous_owner.get()), event.monitor_id);
}

void record(const vm::MethodCompiled& event) {
  constexpr int kOnlyLevel = 1;
  constexpr int kUnmeasuredArenaBytes = 0;
  commit<"jdk.Compilation">(event.start, event.end - event.start, event.id, "godwit", event.method, kOnlyLevel,
                            event.succeeded, event.is_osr, event.code_size, event.inlined_bytecode_size,
                            kUnmeasuredArenaBytes);
}

void record_heap(const gc::CycleEnded& cycle, Nanos time, std::string_view when, const gc::HeapUsage& usage) {
  const std::array<Word, 5> space{cycle.heap_start, cycle.heap_start + usage.committed, usage.committed,
                                  cycle.heap_start + cycle.heap_reserved, cycle.heap_reserved};
  commit<"jdk.GCHeapSummary">(time, cycle.id, when, space, usage.used);
}

void record(const gc::CycleEnded& cycle) {
  const Nanos duration = cycle.end - cycle.start;
  commit<"jdk.GarbageCollection">(cycle.start, duration, cycle.id, cycle.name, cycle.cause, cycle.sum_of_pauses,
                                  cycle.longest_pause);
  if (cycle.name.ends_with("Minor")) {
    constexpr int kTenuringThreshold = 1;  // An object stays young through one collection at most.
    commit<"jdk.YoungGarbageCollection">(cycle.start, duration, cycle.id, kTenuringThreshold);
  } else {
    commit<"jdk.OldGarbageCollection">(cycle.start, duration, cycle.id);
  }
  record_heap(cycle, cycle.start, "Before GC", cycle.before);
  record_heap(cycle, cycle.end, "After GC", cycle.after);
}

void record(const gc::PhaseEnded& phase) {
  if (phase.is_pause) {
    commit<"jdk.GCPhasePause">(phase.start, phase.end - phase.start, phase.cycle_id, phase.name);
  } else {
    commit<"jdk.GCPhaseConcurrent">(phase.start, phase.end - phase.start, phase.cycle_id, phase.name);
  }
}

void record(const gc::AllocationStalled& stall) {
  const std::string_view page_type = stall.size > gc::kMaxSmallSize ? "Large" : "Small";
  commit<"jdk.ZAllocationStall">(stall.start, stall.end - stall.start, CurrentStack{}, page_type, stall.size);
}

template <typename... Events>
struct Listeners {
  static void subscribe() { (Channel<Events>::subscribe(record), ...); }
  static void unsubscribe() { (Channel<Events>::unsubscribe(record), ...); }
};

using AllListeners = Listeners<vm::ThreadStarted, vm::ThreadEnding, vm::ContendedMonitorEntered, vm::MethodCompiled,
                               gc::CycleEnded, gc::PhaseEnded, gc::AllocationStalled>;

}  // namespace

void subscribe_listeners() { AllListeners::subscribe(); }

void unsubscribe_listeners() { AllListeners::unsubscribe(); }

}  // namespace godwit::jfr

#include "jfr/sources/listeners.h"

#include "gc/events.h"
#include "gc/memory/region.h"
#include "jfr/events/commit.h"
#include "jfr/sources/bytecode_names.h"
#include "jfr/sources/machine.h"
#include "jfr/sources/statistics.h"
#include "vm/classes/loading/definition.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/events.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/threads/identity.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/thread_events.h"

namespace godwit::jfr {
namespace {

constinit vm::KnownField<vm::Object*> park_blocker{"java/lang/Thread", "parkBlocker"};

/// Counts the times that jdk.ObjectAllocationSample has been turned on.
std::atomic<unsigned> allocation_epoch = 0;

// Threads.

/// In the parent, whose stack the event has. Only the new thread knows the system's id for it.
void record(const vm::ThreadStarting& event) {
  const vm::ThreadIdentity identity = vm::read_identity(event.java_thread, 0);
  ThreadInfo child = *info_of(&identity);
  child.is_partial = true;
  const auto parent = vm::Thread::current().current_identity();
  commit<"jdk.ThreadStart">(monotonic_now(), std::optional(child), CurrentStack{}, std::optional(child),
                            info_of(parent.get()));
}

void record(const vm::ThreadStarted& event) {
  ThreadBuffer::current().describe(*info_of(event.thread->identity().get()));
}

void record(const vm::ThreadAttached& event) {
  const auto identity = event.thread->identity();
  const std::optional<ThreadInfo> self = info_of(identity.get());
  commit<"jdk.ThreadStart">(monotonic_now(), self, RawStack(), self, info_of(nullptr));
}

void record(const vm::ThreadEnding& event) {
  commit<"jdk.ThreadEnd">(monotonic_now(), info_of(event.thread->identity().get()));
}

void record(const vm::VirtualThreadStarted& event) {
  commit<"jdk.VirtualThreadStart">(monotonic_now(), CurrentStack{}, event.carrier->virtual_thread_id.load());
}

void record(const vm::VirtualThreadEnding& event) {
  commit<"jdk.VirtualThreadEnd">(monotonic_now(), event.carrier->virtual_thread_id.load());
}

void record(const vm::VirtualThreadPinned& event) {
  commit<"jdk.VirtualThreadPinned">(event.start, event.end - event.start, CurrentStack{}, event.operation, event.reason,
                                    info_of(vm::Thread::current().identity().get()));
}

void record(const vm::ThreadParked& park) {
  if (park.start == 0 || !ActiveSettings::wants(index_of("jdk.ThreadPark"), park.end - park.start)) return;
  vm::Object* thread = vm::Thread::current().current_thread;
  vm::Object* blocker = thread == nullptr ? nullptr : park_blocker.get(thread);
  commit<"jdk.ThreadPark">(park.start, park.end - park.start, CurrentStack{},
                           blocker == nullptr ? nullptr : &vm::Class::of(blocker),
                           park.is_absolute || park.time == 0 ? kNoValue : park.time,
                           park.is_absolute ? park.time : kNoValue, address_of(blocker));
}

void record(const vm::ContendedMonitorEntered& event) {
  commit<"jdk.JavaMonitorEnter">(event.start, event.end - event.start, CurrentStack{}, event.monitor_class,
                                 info_of(event.previous_owner.get()), event.monitor_id);
}

void record(const vm::MonitorWaited& wait) {
  commit<"jdk.JavaMonitorWait">(wait.start, wait.end - wait.start, CurrentStack{}, &vm::Class::of(wait.object),
                                info_of(wait.notifier), wait.timeout_millis, wait.timed_out,
                                vm::identity_hash(wait.object));
}

void record(const vm::MonitorQueuesMade& event) {
  commit<"jdk.JavaMonitorInflate">(monotonic_now(), 0, CurrentStack{}, &vm::Class::of(event.object),
                                   vm::identity_hash(event.object), event.for_wait ? "Monitor Wait" : "Monitor Enter");
}

// Classes, code and safepoints.

void record(const vm::ClassDefined& event) {
  if (event.start == 0) return;
  const vm::Loader* loader = event.type->loader;
  commit<"jdk.ClassLoad">(event.start, event.end - event.start, CurrentStack{}, event.type, loader, loader);
}

void record(const vm::ClassDelegated& event) {
  if (event.start == 0) return;
  commit<"jdk.ClassLoad">(event.start, event.end - event.start, CurrentStack{}, event.type, event.type->loader,
                          event.initiator);
}

void record(const vm::ClassUnloaded& event) {
  commit<"jdk.ClassUnload">(monotonic_now(), event.type, event.type->loader);
}

void record(const vm::Deoptimized& event) {
  const vm::Code* code = event.method->info->code;
  const bool has_instruction = code != nullptr && static_cast<std::size_t>(event.bci) < code->bytecode.size();
  commit<"jdk.Deoptimization">(monotonic_now(), CurrentStack{}, event.code_id, "godwit", event.method,
                               event.method->line_at(event.bci), event.bci,
                               bytecode_name(has_instruction ? code->bytecode[event.bci] : 0), event.reason,
                               event.retires_code ? "make_not_entrant" : "none");
}

void record(const vm::ThreadsStopped& event) {
  const bool is_pause = event.pause_number != 0;
  if (!is_pause && ThreadBuffer::current().is_recorders_own()) return;
  const vm::Thread* thread = vm::Thread::current_or_null();
  const auto caller = thread == nullptr ? nullptr : thread->identity();
  commit<"jdk.ExecuteVMOperation">(event.start, event.end - event.start, is_pause ? "Pause" : "Handshake", is_pause,
                                   /*blocking=*/true, info_of(caller.get()), event.pause_number);
  if (!is_pause) return;
  const Nanos to_stop = event.all_stopped - event.start;
  commit<"jdk.SafepointBegin">(event.start, to_stop, event.pause_number, event.thread_count,
                               /*jniCriticalThreadCount=*/0);
  commit<"jdk.SafepointStateSynchronization">(event.start, to_stop, event.pause_number, event.running_count,
                                              /*runningThreadCount=*/0, /*iterations=*/1);
  commit<"jdk.SafepointEnd">(event.work_done, event.end - event.work_done, event.pause_number);
}

void record(const vm::MethodCompiled& event) {
  constexpr int kOnlyLevel = 1;
  constexpr int kUnmeasuredArenaBytes = 0;
  commit<"jdk.Compilation">(event.start, event.end - event.start, event.id, "godwit", event.method, kOnlyLevel,
                            event.succeeded, event.is_osr, event.code_size, event.inlined_bytecode_size,
                            kUnmeasuredArenaBytes);
}

// The heap.

/// A sample weighs what its thread has allocated since the last one, or since the event was turned on.
void record(const vm::AllocatedSlowly& event) {
  static thread_local unsigned epoch = 0;
  static thread_local std::uint64_t weighed = 0;
  const std::uint64_t allocated = vm::Thread::current().allocated_bytes();
  if (const unsigned now = allocation_epoch; std::exchange(epoch, now) != now) weighed = allocated - event.size;
  if (!ActiveSettings::admit(index_of("jdk.ObjectAllocationSample"))) return;
  commit<"jdk.ObjectAllocationSample">(monotonic_now(), CurrentStack{}, &vm::Class::of(event.object),
                                       allocated - weighed);
  weighed = allocated;
}

void record(const vm::CollectedOnRequest& event) {
  commit<"jdk.SystemGC">(event.start, event.end - event.start, CurrentStack{}, /*invokedConcurrent=*/false);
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

void record(const gc::RegionsSelected& event) {
  commit<"jdk.ZRelocationSet">(event.start, event.end - event.start, event.examined, event.freed, event.to_empty);
}

void record(const gc::ReferencesCleared& event) {
  constexpr std::array kKinds{"None", "Soft reference", "Weak reference", "Final reference", "Phantom reference"};
  for (std::size_t kind = 1; kind < kKinds.size(); ++kind) {
    commit<"jdk.GCReferenceStatistics">(monotonic_now(), event.cycle_id, kKinds[kind], event.counts[kind]);
  }
}

// These three are delivered where the heap must not be read.

void record(const gc::AllocationStalled& stall) {
  const std::string_view page_type = stall.size > gc::kMaxSmallSize ? "Large" : "Small";
  commit<"jdk.ZAllocationStall">(stall.start, stall.end - stall.start, CurrentStack{}, page_type, stall.size);
}

void record(const gc::RegionAllocated& region) {
  if (region.start == 0) return;
  const std::size_t got = region.succeeded ? region.size : 0;
  commit<"jdk.ZPageAllocation">(region.start, region.end - region.start, CurrentStack{},
                                region.is_large ? "Large" : "Small", region.size, region.is_reused ? got : 0,
                                region.is_reused ? 0 : got, region.is_reused ? 1 : 0,
                                /*multiPartition=*/false, region.succeeded, /*nonBlocking=*/true);
}

void record(const gc::BarrierRelocated& event) {
  if (event.start != 0) commit<"godwit.BarrierRelocation">(event.start, event.end - event.start, event.size);
}

/// Listens while any of the events is on.
template <typename Event>
void listen(const Settings& settings, std::initializer_list<TypeName> events) {
  static bool is_listening = false;
  const bool is_wanted = std::ranges::any_of(events, [&](TypeName event) { return settings[event.index].enabled; });
  if (std::exchange(is_listening, is_wanted) == is_wanted) return;
  is_wanted ? Channel<Event>::subscribe(record) : Channel<Event>::unsubscribe(record);
}

void follow_virtual_threads() {
  Channel<vm::VirtualThreadMounted>::subscribe(
      [](const vm::VirtualThreadMounted& /*event*/) { ThreadBuffer::ready = nullptr; });
  Channel<vm::VirtualThreadUnmounting>::subscribe([](const vm::VirtualThreadUnmounting& /*event*/) {
    ThreadBuffer::ready = nullptr;
    supply_owed_name();
  });
}

}  // namespace

void start_listeners() {
  // The system's thread may have been attached before, as another java.lang.Thread.
  Channel<vm::ThreadStarted>::subscribe([](const vm::ThreadStarted& /*event*/) { forget_owner(); });
  start_statistics();
}

void configure_listeners(const Settings& settings) {
  // From the first recording on, since a buffer stays ready between recordings.
  static bool follows_virtual_threads = false;
  if (!std::exchange(follows_virtual_threads, true)) follow_virtual_threads();
  static bool measures_load = false;
  const bool wants_load = settings[index_of("jdk.CPULoad")].enabled || settings[index_of("jdk.ThreadCPULoad")].enabled;
  if (!std::exchange(measures_load, wants_load) && wants_load) reset_cpu_loads();
  if (!settings[index_of("jdk.ObjectAllocationSample")].enabled || allocation_epoch == 0) ++allocation_epoch;

  listen<vm::ThreadStarting>(settings, {"jdk.ThreadStart"});
  listen<vm::ThreadAttached>(settings, {"jdk.ThreadStart"});
  listen<vm::ThreadStarted>(settings, {"jdk.ThreadStart"});
  listen<vm::ThreadEnding>(settings, {"jdk.ThreadEnd"});
  listen<vm::VirtualThreadStarted>(settings, {"jdk.VirtualThreadStart"});
  listen<vm::VirtualThreadEnding>(settings, {"jdk.VirtualThreadEnd"});
  listen<vm::VirtualThreadPinned>(settings, {"jdk.VirtualThreadPinned"});
  listen<vm::ThreadParked>(settings, {"jdk.ThreadPark"});
  listen<vm::ContendedMonitorEntered>(settings, {"jdk.JavaMonitorEnter"});
  listen<vm::MonitorWaited>(settings, {"jdk.JavaMonitorWait"});
  listen<vm::MonitorQueuesMade>(settings, {"jdk.JavaMonitorInflate"});
  listen<vm::ClassDefined>(settings, {"jdk.ClassLoad"});
  listen<vm::ClassDelegated>(settings, {"jdk.ClassLoad"});
  listen<vm::ClassUnloaded>(settings, {"jdk.ClassUnload"});
  listen<vm::MethodCompiled>(settings, {"jdk.Compilation"});
  listen<vm::Deoptimized>(settings, {"jdk.Deoptimization"});
  listen<vm::ThreadsStopped>(settings, {"jdk.ExecuteVMOperation", "jdk.SafepointBegin",
                                        "jdk.SafepointStateSynchronization", "jdk.SafepointEnd"});
  listen<vm::AllocatedSlowly>(settings, {"jdk.ObjectAllocationSample"});
  listen<vm::CollectedOnRequest>(settings, {"jdk.SystemGC"});
  listen<gc::CycleEnded>(settings, {"jdk.GarbageCollection", "jdk.YoungGarbageCollection", "jdk.OldGarbageCollection",
                                    "jdk.GCHeapSummary"});
  listen<gc::PhaseEnded>(settings, {"jdk.GCPhasePause", "jdk.GCPhaseConcurrent"});
  listen<gc::RegionsSelected>(settings, {"jdk.ZRelocationSet"});
  listen<gc::ReferencesCleared>(settings, {"jdk.GCReferenceStatistics"});
  listen<gc::AllocationStalled>(settings, {"jdk.ZAllocationStall"});
  listen<gc::RegionAllocated>(settings, {"jdk.ZPageAllocation"});
  listen<gc::BarrierRelocated>(settings, {"godwit.BarrierRelocation"});
}

}  // namespace godwit::jfr

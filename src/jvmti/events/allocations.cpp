#include "jvmti/events/allocations.h"

#include <list>
#include <random>

#include "jvmti/events/events.h"
#include "jvmti/thread_control.h"

namespace godwit::jvmti {
namespace {

struct Noted {
  Noted(vm::Object* made, jvmtiEvent its_event) : object(made), event(its_event) {}
  Found object;
  jvmtiEvent event;
  ThreadId thread = current_thread_id();
};

/// A carrier's, or another thread's.
struct Allocations {
  std::list<Noted> noted;
  /// In terms of `allocated_bytes`.
  std::uint64_t next_sample = 0;
  std::minstd_rand random{static_cast<std::uint32_t>(vm::Thread::current().os_id)};
  /// What the callbacks themselves allocate is not reported.
  bool is_reporting = false;
};

/// It has no destructor, since native code may detach its thread after those have run.
thread_local Allocations* own = nullptr;

/// Null where nothing is noted.
Allocations* own_allocations() {
  if (vm_phase != Phase::kLive || vm::Thread::current().java_thread == nullptr) return nullptr;
  if (own == nullptr) own = new Allocations;
  return own->is_reporting ? nullptr : own;
}

}  // namespace

void note_vm_allocation(const vm::AllocatedInVm& allocation) {
  if (Allocations* state = own_allocations()) state->noted.emplace_back(allocation.object, JVMTI_EVENT_VM_OBJECT_ALLOC);
}

// The distances between samples are exponential, so that no pattern of allocation can hide from them.
void consider_sample(const vm::AllocatedSlowly& allocation) {
  Allocations* state = own_allocations();
  const std::uint64_t allocated = vm::Thread::current().allocated_bytes();
  if (state == nullptr || allocated < state->next_sample) return;
  const bool is_first = state->next_sample == 0;
  const double distance = std::exponential_distribution<>()(state->random) * sampling_interval;
  // Counting from when the sample was due makes up for the wait for the end of the buffer.
  const std::uint64_t start =
      is_first ? allocated : std::max(state->next_sample, allocated - std::min<std::uint64_t>(allocated, 64 * kKiB));
  state->next_sample = start + static_cast<std::uint64_t>(distance);
  if (!is_first) state->noted.emplace_back(allocation.object, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
}

void report_allocations(const vm::AllocationsComplete& complete) {
  if (own == nullptr || own->is_reporting || own->noted.empty()) return;
  own->is_reporting = true;
  for (const Noted& each : std::exchange(own->noted, {})) {
    const bool is_visible_in_bytecode = complete.by_bytecode && each.event == JVMTI_EVENT_VM_OBJECT_ALLOC;
    if (is_visible_in_bytecode || each.thread != current_thread_id()) continue;
    complete.has_reached_safepoint = true;
    const vm::Handle object(each.object.get());
    post<jvmtiEventVMObjectAlloc>(each.event, kJni, kThread, object, &vm::Class::of(object.get()),
                                  static_cast<jlong>(object->size()));
  }
  own->is_reporting = false;
}

void forget_allocations() { delete std::exchange(own, nullptr); }

}  // namespace godwit::jvmti

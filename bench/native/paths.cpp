// The VM's native paths. Generated code has its own copies of the fast ones, which the kernels measure.
#include <benchmark/benchmark.h>

#include "gc/slot.h"
#include "java_frames.h"
#include "jfr/events/commit.h"
#include "vm/objects/allocation.h"
#include "vm/objects/known.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::bench {
namespace {

using benchmark::DoNotOptimize;
using benchmark::State;

/// So few that the recorder's buffers hold them all. With more, it is their loss that would be timed.
constexpr int kEvents = 50'000;

void repeat(State& state, auto step) {
  for ([[maybe_unused]] const auto iteration : state) step();
}

void read_clock(State& state) {
  repeat(state, [] { DoNotOptimize(monotonic_now()); });
}

void commit_event(State& state) {
  const Nanos now = monotonic_now();
  under_java_frames(1, [&] { repeat(state, [&] { jfr::commit<"jdk.GCPhasePause">(now, 1, 7, "Benchmark"); }); });
}

void commit_event_with_stack(State& state) {
  const Nanos now = monotonic_now();
  under_java_frames(static_cast<int>(state.range()), [&] {
    repeat(state, [&] { jfr::commit<"jdk.Shutdown">(now, jfr::CurrentStack{}, "Benchmark"); });
  });
}

void capture_stack(State& state) {
  under_java_frames(static_cast<int>(state.range()), [&] {
    repeat(state, [] {
      jfr::Stack stack;
      stack.capture_current(0);
      DoNotOptimize(&stack);
    });
  });
}

void with_slot(auto measure) {
  under_java_frames(1, [&] {
    vm::Object* array = vm::allocate_array(vm::known::object_class.get().array_class(), 1);
    gc::Slot& slot = static_cast<vm::Array*>(array)->elements<gc::Slot>().front();
    slot.store(array);
    measure(slot, array);
  });
}

void load_barrier(State& state) {
  with_slot([&](gc::Slot& slot, vm::Object* /*object*/) { repeat(state, [&] { DoNotOptimize(slot.load()); }); });
}

void store_barrier(State& state) {
  with_slot([&](gc::Slot& slot, vm::Object* object) { repeat(state, [&] { slot.store(object); }); });
}

void allocate_object(State& state) {
  under_java_frames(1, [&] {
    vm::Class& type = vm::known::object_class.get();
    repeat(state, [&] { DoNotOptimize(vm::allocate_instance(type)); });
  });
}

void allocate_bytes(State& state) {
  const auto length = static_cast<std::int32_t>(state.range());
  under_java_frames(1, [&] { repeat(state, [&] { DoNotOptimize(vm::allocate_array(vm::Type::kByte, length)); }); });
}

void enter_and_exit_monitor(State& state) {
  under_java_frames(1, [&] {
    const vm::Handle object(vm::allocate_instance(vm::known::object_class.get()));
    repeat(state, [&] { const vm::MonitorScope held(object); });
  });
}

BENCHMARK(read_clock);
BENCHMARK(commit_event)->Iterations(kEvents);
BENCHMARK(commit_event_with_stack)->Arg(32)->Iterations(kEvents);
BENCHMARK(capture_stack)->Arg(1)->Arg(32)->Arg(200);
BENCHMARK(load_barrier);
BENCHMARK(store_barrier);
BENCHMARK(allocate_object);
BENCHMARK(allocate_bytes)->Arg(64)->Arg(4096);
BENCHMARK(enter_and_exit_monitor);

}  // namespace
}  // namespace godwit::bench

// Stack traces.
#include "jvmti/events/events.h"
#include "jvmti/events/instruments.h"
#include "jvmti/thread_control.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/safepoint.h"

namespace godwit::jvmti {
namespace {

void get_trace(Call&, LiveThread thread, jint start, jint most, jvmtiFrameInfo& first, jint& count) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  visit_thread(thread, [&](ThreadView& view) {
    const jint skipped = start >= 0 ? start : view.frames.count() + start;
    require(skipped >= 0 && (start <= 0 || start < view.frames.count()), JVMTI_ERROR_ILLEGAL_ARGUMENT);
    if (skipped > 0) view.frames.go_to(skipped - 1);
    for (count = 0; count < most && view.frames.next(); ++count) (&first)[count] = view.frames.info();
  });
}

/// All in one pause, and in one allocation: the stacks and then their frames.
jvmtiStackInfo* trace_all(Call& call, const std::vector<JavaThread>& threads, jint most) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<jvmtiStackInfo> stacks;
  std::vector<jvmtiFrameInfo> frames;
  vm::pause_all([&] {
    for (const JavaThread thread : threads) {
      ThreadView view = view_of(thread);
      jint count = 0;
      for (; count < most && thread.is_alive() && view.frames.next(); ++count) frames.push_back(view.frames.info());
      stacks.push_back({nullptr, state_of(thread, view), nullptr, count});
    }
  });
  const std::size_t stack_bytes = std::span(stacks).size_bytes();
  std::byte* memory = call.allocate<std::byte>(stack_bytes + std::span(frames).size_bytes()).data();
  auto* result = reinterpret_cast<jvmtiStackInfo*>(memory);
  auto* next_frame = reinterpret_cast<jvmtiFrameInfo*>(memory + stack_bytes);
  std::ranges::copy(frames, next_frame);
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    result[i] = stacks[i];
    result[i].frame_buffer = std::exchange(next_frame, next_frame + stacks[i].frame_count);
    call.give(result[i].thread, threads[i].get());
  }
  return result;
}

void get_all_traces(Call& call, jint most, jvmtiStackInfo*& stacks, jint& count) {
  std::vector<JavaThread> threads;
  for (const vm::Handle thread : vm::live_java_threads()) threads.emplace_back(thread);
  stacks = trace_all(call, threads, most);
  count = static_cast<jint>(threads.size());
}

void get_listed_traces(Call& call, jint count, const jthread& first, jint most, jvmtiStackInfo*& stacks) {
  require(count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<JavaThread> threads;
  for (jthread thread : std::span(&first, count)) {
    require(thread != nullptr, JVMTI_ERROR_INVALID_THREAD);
    threads.emplace_back(thread);
  }
  stacks = trace_all(call, threads, most);
}

void get_count(Call&, LiveThread thread, jint& count) {
  visit_thread(thread, [&](ThreadView& view) { count = view.frames.count(); });
}

void get_location(Call&, LiveThread thread, jint depth, jmethodID& method, jlocation& location) {
  visit_thread(thread, [&](ThreadView& view) {
    view.frames.go_to(depth);
    method = view.frames.info().method;
    location = view.frames.info().location;
  });
}

void notify_frame_pop(Call& call, HeldThread thread, jint depth) {
  const ThreadId id = thread.id();
  visit_thread(thread, [&](ThreadView& view) {
    view.frames.go_to(depth);
    require(view.frames.has_bytecode(), JVMTI_ERROR_OPAQUE_FRAME);
    const int height = view.frames.count() + 1;
    const Locked locked(settings_lock);
    require(call.env.threads[id].frame_pops.try_emplace(height, &view.frames.method()).second, JVMTI_ERROR_DUPLICATE);
  });
  if (!has_frame_pops.exchange(true)) update_listeners();
  rearm_probes();
}

void clear_frame_pops(Call& call, HeldThread thread) {
  const ThreadId id = thread.id();
  const Locked locked(settings_lock);
  call.env.threads[id].frame_pops.clear();
}

}  // namespace

void add_stack_functions(FunctionTable& table) {
  bind<get_trace>(table.GetStackTrace);
  bind<get_all_traces>(table.GetAllStackTraces);
  bind<get_listed_traces>(table.GetThreadListStackTraces);
  bind<get_count>(table.GetFrameCount);
  bind<get_location>(table.GetFrameLocation);
  bind<notify_frame_pop, When::kLive, Capability::kFramePopEvents>(table.NotifyFramePop);
  bind<clear_frame_pops, When::kLive, Capability::kFramePopEvents>(table.ClearAllFramePops);
}

}  // namespace godwit::jvmti

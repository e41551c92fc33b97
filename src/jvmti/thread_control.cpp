#include "jvmti/thread_control.h"

#include <map>
#include <mutex>

#include "jvmti/events/events.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/code/compiled/compiled_code.h"
#include "vm/events.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/frames/continuations/frozen_stack.h"
#include "vm/invoke/linkage.h"
#include "vm/objects/allocation.h"
#include "vm/objects/heap_walk.h"
#include "vm/probes/probe.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/virtual_thread.h"

namespace godwit::jvmti {
namespace {

using vm::JavaStatus;
using vm::Thread;

struct Control {
  std::set<ThreadId> suspended_platform;
  bool suspends_all_virtual = false;
  /// The virtual threads of which the opposite is true.
  std::set<ThreadId> excepted_virtual;
  std::map<ThreadId, gc::Slot*> stops;

  bool is_suspended(ThreadId id, bool is_virtual) const {
    return is_virtual ? suspends_all_virtual != excepted_virtual.contains(id) : suspended_platform.contains(id);
  }
};

Control control GW_GUARDED_BY(settings_lock);

ThreadId platform_id_of(const Thread& thread) {
  const auto identity = thread.identity();
  return identity == nullptr ? 0 : identity->java_id;
}

/// A debugger turns on method events for one thread as part of a step, which must not cost the others their code.
bool must_step(ThreadId id) GW_REQUIRES(settings_lock) {
  for (Env* env = Env::first(); env != nullptr; env = env->next) {
    if ((env->enabled_everywhere & events_of(JVMTI_EVENT_SINGLE_STEP)) != 0) return true;
    const auto found = env->threads.find(id);
    if (found != env->threads.end() && (found->second.enabled & kSteppingEvents) != 0) return is_exact_mode();
  }
  return control.stops.contains(id);
}

/// The thread is the current one or is stopped.
void apply_to(Thread& thread, ThreadId virtual_id) {
  const ThreadId id = virtual_id != 0 ? virtual_id : platform_id_of(thread);
  if (id == 0) return;
  const Locked locked(settings_lock);
  vm::set_suspended(thread, control.is_suspended(id, virtual_id != 0) ? vm::Suspended::kYes : vm::Suspended::kNo);
  vm::set_stepping(thread, must_step(id));
}

void apply(Thread& thread) { apply_to(thread, thread.virtual_thread_id); }

void follow_virtual_threads() {
  static std::once_flag subscribed;
  std::call_once(subscribed, [] {
    Channel<vm::VirtualThreadMounted>::subscribe([](const vm::VirtualThreadMounted& event) { apply(*event.carrier); });
    Channel<vm::VirtualThreadUnmounting>::subscribe(
        [](const vm::VirtualThreadUnmounting& event) { apply_to(*event.carrier, 0); });
  });
}

void discard(vm::CompiledCode& code) {
  code.retire();
  code.invalidate_frames();
}

ThreadView view_of_platform(Thread& thread) { return {Frames(vm::FrameWalker::of_carrier(thread)), &thread}; }

}  // namespace

Frames Frames::of_current_thread() {
  const Thread& self = Thread::current();
  return Frames(vm::FrameWalker(self, vm::Frame::top(self), nullptr));
}

bool Frames::next() {
  while (walker_ && walker_->next()) {
    if (!vm::is_linker(method())) return true;
  }
  return false;
}

void Frames::go_to(jint depth) {
  require(depth >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  for (jint left = depth; left >= 0; --left) require(next(), JVMTI_ERROR_NO_MORE_FRAMES);
}

int Frames::count() const {
  int count = 0;
  for (Frames rest = *this; rest.next();) ++count;
  return count;
}

jvmtiFrameInfo Frames::info() const {
  return {id_of(method()), method().is(vm::Access::kNative) ? -1 : std::max(walker_->activation().bci, 0)};
}

bool Frames::has_bytecode() const { return walker_->body() != nullptr && !walker_->body()->is_intrinsic; }

ThreadView view_of(JavaThread thread) {
  for (Thread* each : vm::paused_threads()) {
    if (each->carrier_thread == thread.get()) return view_of_platform(*each);
    if (each->current_thread == thread.get() && vm::find_virtual_continuation(*each) != nullptr) {
      return {Frames(vm::FrameWalker(*each, vm::Frame::top(*each), nullptr)), each};
    }
  }
  if (!thread.is_virtual()) return {};
  const vm::Handle continuation(vm::continuation_of(thread.get()));
  return {Frames(vm::FrameWalker::of_unmounted(continuation)), nullptr, vm::FrozenStack::chunk_of(continuation.get())};
}

void visit_thread(JavaThread thread, FunctionRef<void(ThreadView&)> visit) {
  std::optional<jvmtiError> outcome;
  const auto run = [&](ThreadView view) { outcome = outcome_of([&] { visit(view); }); };
  if (thread.is_current()) {
    run({Frames::of_current_thread(), &Thread::current()});
  } else if (thread.is_virtual()) {
    vm::pause_all([&] { run(view_of(thread)); });  // Nothing less keeps every carrier from mounting it.
  } else {
    vm::handshake_some([id = thread.id()](Thread& each) { return platform_id_of(each) == id; },
                       [&](Thread& each) {
                         const vm::HandleScope scope;
                         run(view_of_platform(each));
                       });
    if (!outcome) run({});
  }
  require(outcome == JVMTI_ERROR_NONE, *outcome);
}

Found::Found(vm::Object* object) : root_(vm::heap().strong_roots().allocate(object)) {}

Found::~Found() { vm::heap().strong_roots().release(root_); }

jint state_of(JavaThread thread, const ThreadView& view) {
  JavaStatus status = thread.status();
  const bool is_carrier = !thread.is_virtual() && view.thread != nullptr && view.thread->virtual_thread_id != 0;
  if (thread.is_virtual() && status == JavaStatus::kRunnable && view.thread != nullptr) {
    status = vm::status_of(view.thread->carrier_thread);
  }
  auto state = static_cast<jint>(status);
  if ((state & JVMTI_THREAD_STATE_ALIVE) == 0) return state;
  if (is_carrier) {
    state = JVMTI_THREAD_STATE_ALIVE | JVMTI_THREAD_STATE_WAITING | JVMTI_THREAD_STATE_WAITING_INDEFINITELY;
  } else if (view.thread != nullptr && view.thread->state == vm::ThreadState::kNative) {
    state |= JVMTI_THREAD_STATE_IN_NATIVE;
  }
  if (is_suspended(thread)) state |= JVMTI_THREAD_STATE_SUSPENDED;
  if (vm::known::thread_interrupted.get(thread.get())) state |= JVMTI_THREAD_STATE_INTERRUPTED;
  return state;
}

bool is_suspended(JavaThread thread) {
  const ThreadId id = thread.id();
  const Locked locked(settings_lock);
  return control.is_suspended(id, thread.is_virtual());
}

bool mark_suspended(JavaThread thread, bool suspended) {
  const ThreadId id = thread.id();
  const Locked locked(settings_lock);
  if (control.is_suspended(id, thread.is_virtual()) == suspended) return false;
  std::set<ThreadId>& marked = thread.is_virtual() ? control.excepted_virtual : control.suspended_platform;
  if (marked.erase(id) == 0) marked.insert(id);
  return true;
}

void mark_all_virtual_suspended(bool suspended, std::span<const JavaThread> except) {
  std::set<ThreadId> excepted;
  for (const JavaThread thread : except) {
    if (is_suspended(thread) != suspended) excepted.insert(thread.id());
  }
  const Locked locked(settings_lock);
  control.suspends_all_virtual = suspended;
  control.excepted_virtual = std::move(excepted);
}

void enforce_suspension() {
  follow_virtual_threads();
  vm::handshake_all(&apply);
  Thread::current().poll();
}

void update_stepping(std::optional<JavaThread> thread) {
  if (!is_exact_mode() || vm_phase == Phase::kOnLoad) return;
  follow_virtual_threads();
  const ThreadId id = thread ? thread->id() : 0;
  vm::pause_all([&] {
    for (Thread* each : vm::paused_threads()) apply(*each);
    {
      const Locked locked(settings_lock);
      if (!must_step(id)) return;
    }
    if (!thread) return vm::for_each_code(&discard);
    for (Frames frames = view_of(*thread).frames; frames.next();) {
      const vm::Frame& frame = frames.walker().frame();
      if (frame.kind() == vm::Frame::Kind::kCompiled) discard(frame.code());
    }
  });
}

void stop_thread(JavaThread thread, vm::Handle exception) {
  const ThreadId id = thread.id();
  {
    const Locked locked(settings_lock);
    gc::Slot*& root = control.stops[id];
    if (root == nullptr) root = vm::heap().strong_roots().allocate(nullptr);
    root->store(exception.get());
  }
  update_stepping(thread);
  if (!thread.is_virtual()) vm::interrupt(thread.get());
}

void throw_if_stopped() {
  const ThreadId id = current_thread_id();
  gc::Slot* root = nullptr;
  {
    const Locked locked(settings_lock);
    const auto stop = control.stops.extract(id);
    if (stop.empty()) return;
    root = stop.mapped();
  }
  apply(Thread::current());
  vm::Object* exception = root->load();
  vm::heap().strong_roots().release(root);
  vm::throw_object(exception);
}

void take_up_control_state() { apply(Thread::current()); }

void drop_control_state() {
  const ThreadId id = current_thread_id();
  const Locked locked(settings_lock);
  if (const auto stop = control.stops.extract(id)) vm::heap().strong_roots().release(stop.mapped());
}

}  // namespace godwit::jvmti

// Looking at other threads, and holding them: suspension and stepping.
//
// Both states belong to a java.lang.Thread. The VM's Thread that runs it gets them in a handshake, and a carrier gets
// them anew whenever it mounts or unmounts a virtual thread.
#pragma once

#include <optional>

#include "jvmti/call.h"
#include "vm/frames/stack_walker.h"

namespace godwit::jvmti {

/// A thread's frames as agents count them, which is without the linkers of method handles.
class Frames {
 public:
  /// None.
  Frames() = default;
  explicit Frames(const vm::FrameWalker& frames) : walker_(frames) {}

  static Frames of_current_thread();

  bool next();
  /// Moves to the frame at this depth, from the start, or fails.
  void go_to(jint depth);
  /// How many times `next` would succeed.
  int count() const;

  vm::StackWalker& walker() { return *walker_; }
  vm::Method& method() const { return *walker_->activation().method; }
  jvmtiFrameInfo info() const;
  /// False for a native method, and for one whose body the VM has supplied.
  bool has_bytecode() const;

 private:
  std::optional<vm::StackWalker> walker_;
};

/// A thread that is stopped, or is the current one.
struct ThreadView {
  Frames frames;
  /// What it runs on. Null if it is unmounted, or has yet to run.
  vm::Thread* thread = nullptr;
  /// Of an unmounted virtual thread that has run.
  vm::Object* frozen_stack = nullptr;
};

/// `visit` may run in another thread. It reaches no safepoint and keeps no handle, but it may fail.
void visit_thread(JavaThread thread, FunctionRef<void(ThreadView&)> visit);

/// Inside a pause.
ThreadView view_of(JavaThread thread);

/// An object that `visit_thread` has found, on its way to the caller.
class Found : Pinned {
 public:
  explicit Found(vm::Object* object);
  ~Found();
  vm::Object* get() const { return root_->load(); }

 private:
  gc::Slot* root_;
};

/// In JVMTI's bits.
jint state_of(JavaThread thread, const ThreadView& view);

bool is_suspended(JavaThread thread);

/// A parameter that is the current thread or a suspended one.
struct HeldThread : LiveThread {
  explicit HeldThread(jthread reference) : LiveThread(reference) {
    require(is_current() || is_suspended(*this), JVMTI_ERROR_THREAD_NOT_SUSPENDED);
  }
};

/// Returns false if it was so already. Takes effect at `enforce_suspension`, as does the next.
bool mark_suspended(JavaThread thread, bool suspended);
void mark_all_virtual_suspended(bool suspended, std::span<const JavaThread> except);
/// Returns once the caller, if it is among the suspended, has been resumed.
void enforce_suspension();

/// Enabling these may make a thread step.
inline constexpr Events kSteppingEvents =
    events_of(JVMTI_EVENT_SINGLE_STEP, JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_METHOD_EXIT);

/// Brings the thread, or all threads, in line with the events that are enabled. A safepoint.
void update_stepping(std::optional<JavaThread> thread);

/// Has the thread throw at its next instruction.
void stop_thread(JavaThread thread, vm::Handle exception);
/// At an instruction of the current thread: throws if it has been asked to.
void throw_if_stopped();

/// For the current thread, which has just started or is about to end.
void take_up_control_state();
void drop_control_state();

}  // namespace godwit::jvmti

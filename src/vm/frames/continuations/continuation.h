// jdk.internal.vm.Continuation: frames that leave a thread's stack, and go on later on the stack of any thread.
//
//    | Continuation.run |
//    | enterSpecial     |  A native frame. Its body, `run_continuation`, calls into Java as any C++ does.
//    | C++              |  Frames that are still frozen belong here.
//    | its frames ...   |
//    | doYield          |  Freezes the frames above, and returns to that C++ by a Transfer.
//
// Resuming thaws the newest segment of the frozen stack and calls it. When that returns or throws, it does so to C++,
// which passes the outcome on to the next segment. A return into code that became invalid meanwhile meets the patched
// no-op after the call, like any other. Java itself takes a yield through nested continuations, one at a time.
#pragma once

#include "base/clock.h"
#include "vm/frames/continuations/frozen_stack.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

/// Why a continuation cannot yield, in the numbers that Java knows.
enum class Pin : std::int32_t { kNone = 0, kCriticalSection = 2, kNativeFrame = 3, kMonitor = 4 };

/// A continuation that is running on the current thread, for the length of the scope.
struct MountedContinuation : Pinned {
  MountedContinuation(Handle continuation, bool is_virtual_thread);
  ~MountedContinuation();

  Object* scope() const;

  Thread& thread = Thread::current();
  MountedContinuation* const outer = thread.frames.continuation;
  /// The frame of enterSpecial.
  Word* const sp = thread.frames.anchor.load(std::memory_order_relaxed) + 1;
  /// The entries of the lock stack from here on are the continuation's.
  const std::size_t lock_depth = thread.locks.depth();
  const Handle object;
  const bool is_virtual;
  bool has_yielded = false;
  std::uint32_t critical_sections = 0;
  /// When it last failed to yield, if anybody wants to know.
  Nanos pinned_at = 0;

  /// Those that are still frozen. A walk finds them here, since it may not pass a barrier.
  Handle frozen_words;
  std::atomic<std::size_t> frozen_count = 0;
};

/// Continuation.enterSpecial: runs it until it yields or ends.
void run_continuation(Handle continuation, bool resumes, bool is_virtual);

/// Continuation.doYield. The caller sees kNone when it is resumed.
Pin yield_continuation();

/// What stops a yield of all the continuations up to `last`, from the frame that is newest now.
Pin find_pin(const MountedContinuation& last);

/// The innermost one of the thread that has this scope, or that is a virtual thread's. Null if there is none.
MountedContinuation* find_continuation(const Thread& thread, Object* scope);
MountedContinuation* find_virtual_continuation(const Thread& thread);

/// A yield of the innermost continuation, which is not pinned, that can still be given up.
class Suspension : Pinned {
 public:
  /// `first` is the newest frame that is to be resumed. A safepoint. Throws OutOfMemoryError or StackOverflowError.
  explicit Suspension(const Frame& first);

  /// The frames are gone once the caller returns to generated code. `waiter` is for `try_to_acquire_for`, or null.
  void carry_out(Waiter* waiter);

 private:
  MountedContinuation& continuation_;
  Freezer freezer_;
};

}  // namespace godwit::vm

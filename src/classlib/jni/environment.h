// A thread's JNIEnv, and the references that native code holds.
//
// The low two bits of a `jobject` give its kind:
//
//    local    | position + 1 in the thread's HandleStack | 00 |
//    global   | address of a strong root                 | 01 |
//    weak     | address of a weak root                   | 10 |
//
// Each JNI function releases its own handles before it makes its result, so while native code runs the top of the
// HandleStack is that code's local references and nothing else.
#pragma once

#include <vector>

#include "classlib/jni/entry.h"

namespace godwit::classlib {

/// Its methods are for its own thread, in the running state.
class Environment : public JNIEnv, Pinned {
  struct Frame {
    vm::HandleStack::Mark first_cell;
    std::uint32_t first_deleted;
    /// How many frames PopLocalFrame may still pop.
    std::uint32_t depth;
  };

 public:
  explicit Environment(vm::Thread& thread);

  static Environment& of(vm::Thread& thread) {
    if (thread.jni_state == nullptr) [[unlikely]] {
      thread.jni_state = std::make_shared<Environment>(thread);
    }
    return *static_cast<Environment*>(thread.jni_state.get());
  }
  static Environment& current() { return of(vm::Thread::current()); }

  /// Takes a new cell. Null for null.
  jobject push_local(vm::Object* object) {
    if (object == nullptr) return nullptr;
    handles_.push(object);
    return local_at(handles_.mark() - 1);
  }
  /// The same, but takes a deleted cell of the current frame if there is one.
  jobject new_local(vm::Object* object);
  void delete_local(jobject reference);

  void push_frame() { outer_frames_.push_back(std::exchange(frame_, next_frame(frame_.depth + 1))); }
  /// Does nothing if the running native method has pushed no frame.
  void pop_frame();

  /// The frame of one call of a native method, which takes with it any frames that the method left pushed.
  class MethodFrame : Pinned {
   public:
    explicit MethodFrame(Environment& env) : env_(env), outer_(std::exchange(env.frame_, env.next_frame(0))) {}
    ~MethodFrame() {
      while (env_.frame_.depth != 0) env_.pop_frame();
      env_.return_to(outer_);
    }

   private:
    Environment& env_;
    Frame outer_;
  };

  static constexpr int kKindBits = 2;

  static vm::HandleStack::Mark position_of(jobject local) { return (address_of(local) >> kKindBits) - 1; }

 private:
  static jobject local_at(vm::HandleStack::Mark position) { return pointer_to<_jobject>((position + 1) << kKindBits); }

  Frame next_frame(std::uint32_t depth) const {
    return {handles_.mark(), static_cast<std::uint32_t>(deleted_.size()), depth};
  }
  void return_to(const Frame& outer) {
    handles_.release_to(frame_.first_cell);
    if (!deleted_.empty()) forget_released_cells();
    frame_ = outer;
  }
  void forget_released_cells();

  vm::HandleStack& handles_;
  /// At first the thread's own, for code that no native method has called.
  Frame frame_{};
  /// Those that PushLocalFrame has covered.
  std::vector<Frame> outer_frames_;
  /// Cells to use again, so that a loop which makes and deletes references does not grow the stack.
  std::vector<vm::HandleStack::Mark> deleted_;
};

}  // namespace godwit::classlib

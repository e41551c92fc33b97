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

  void push_frame() { frames_.push_back({handles_.mark(), deleted_.size()}); }
  /// Does nothing if the running native method has pushed no frame.
  void pop_frame();

  /// The frame of one call of a native method, which takes with it any frames that the method left pushed.
  class MethodFrame : Pinned {
   public:
    explicit MethodFrame(Environment& env) : env_(env), outer_fixed_frames_(env.fixed_frames_) {
      env.push_frame();
      env.fixed_frames_ = env.frames_.size();
    }
    ~MethodFrame() {
      env_.pop_frames_to(env_.fixed_frames_ - 1);
      env_.fixed_frames_ = outer_fixed_frames_;
    }

   private:
    Environment& env_;
    std::size_t outer_fixed_frames_;
  };

  static constexpr int kKindBits = 2;

  static vm::HandleStack::Mark position_of(jobject local) { return (address_of(local) >> kKindBits) - 1; }

 private:
  struct Frame {
    vm::HandleStack::Mark first_cell;
    std::size_t first_deleted;
  };

  static jobject local_at(vm::HandleStack::Mark position) { return pointer_to<_jobject>((position + 1) << kKindBits); }

  void pop_frames_to(std::size_t count);

  vm::HandleStack& handles_;
  /// The first is the thread's own, for code that no native method has called.
  std::vector<Frame> frames_{Frame{}};
  /// How many of the frames PopLocalFrame must leave.
  std::size_t fixed_frames_ = 1;
  /// Cells to use again, so that a loop which makes and deletes references does not grow the stack.
  std::vector<vm::HandleStack::Mark> deleted_;
};

}  // namespace godwit::classlib

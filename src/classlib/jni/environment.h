// A thread's JNIEnv, and the references that native code holds.
//
// The low two bits of a `jobject` give its kind:
//
//    local    | position + 1 in the thread's HandleStack | 00 |
//    global   | address of a strong root                 | 01 |
//    weak     | address of a weak root                   | 10 |
//    holder   | address of a class's root for its mirror | 11 |   what a static native method gets: it passes for local
//
// Each JNI function releases its own handles before it makes its result, so while native code runs the top of the
// HandleStack is that code's local references and nothing else.
#pragma once

#include <queue>
#include <vector>

#include "classlib/jni/entry.h"

namespace godwit::classlib {

/// Its methods are for its own thread, in the running state.
class Environment : public JNIEnv, Pinned {
  struct Frame {
    std::uint32_t first_cell;
    /// How many frames PopLocalFrame may still pop.
    std::uint32_t depth;
    /// False as long as native code has neither pushed a frame nor deleted a reference, which leaves nothing to undo.
    bool is_used;
  };

 public:
  explicit Environment(vm::Thread& thread);

  static Environment& of(vm::Thread& thread) {
    if (thread.jni_state == nullptr) [[unlikely]] {
      create(thread);
    }
    return *of_or_null(thread);
  }
  static Environment* of_or_null(vm::Thread& thread) { return static_cast<Environment*>(thread.jni_state.get()); }
  static Environment& current() { return of(vm::Thread::current()); }

  /// Takes a new cell. Null for null.
  jobject push_local(vm::Object* object) { return push_local(thread_, object); }
  /// Quicker, where the thread is at hand.
  static jobject push_local(vm::Thread& thread, vm::Object* object) {
    if (object == nullptr) return nullptr;
    const vm::HandleStack::Mark position = thread.handles.mark();
    thread.handles.push(object);
    return local_at(position);
  }
  /// Valid while the method runs.
  static jobject holder_of(const vm::Method& method) {
    return pointer_to<_jobject>(address_of(method.holder->mirror_slot) | kKindMask);
  }
  /// The same, but takes a deleted cell of the current frame if there is one.
  jobject new_local(vm::Object* object);
  void delete_local(jobject reference);

  void push_frame();
  /// Does nothing if the running native method has pushed no frame.
  void pop_frame();

  /// The frame of one call of a native method, which takes with it any frames that the method left pushed.
  class MethodFrame : Pinned {
   public:
    explicit MethodFrame(Environment& env) : MethodFrame(env, env.thread_) {}
    MethodFrame(Environment& env, vm::Thread& thread)
        : env_(env), thread_(thread), outer_(std::exchange(env.frame_, next_frame(thread, 0))) {}
    ~MethodFrame() {
      if (env_.frame_.is_used) env_.undo_use();
      env_.return_to(thread_, outer_);
    }

   private:
    Environment& env_;
    vm::Thread& thread_;
    Frame outer_;
  };

  /// A native method can share an unused frame, and so enter without a store. Its caller releases the handles.
  bool has_unused_frame() const { return !frame_.is_used; }
  class SharedFrame : Pinned {
   public:
    explicit SharedFrame(Environment& env) : env_(env) {}
    [[gnu::always_inline]] ~SharedFrame() {
      if (env_.frame_.is_used) [[unlikely]] {
        env_.undo_use();
      }
    }

   private:
    Environment& env_;
  };

  static constexpr int kKindBits = 2;
  static constexpr Address kKindMask = (1U << kKindBits) - 1;

  static vm::HandleStack::Mark position_of(jobject local) { return (address_of(local) >> kKindBits) - 1; }

 private:
  static jobject local_at(vm::HandleStack::Mark position) { return pointer_to<_jobject>((position + 1) << kKindBits); }

  static void create(vm::Thread& thread);
  static Frame next_frame(vm::Thread& thread, std::uint32_t depth) {
    return {static_cast<std::uint32_t>(thread.handles.mark()), depth, depth != 0};
  }
  void return_to(vm::Thread& thread, Frame outer) {
    thread.handles.release_to(std::exchange(frame_, outer).first_cell);
    frame_.is_used |= can_reuse_cell();  // Inner code may have deleted one of its references.
  }
  void forget_deleted_cells();
  void undo_use();
  bool can_reuse_cell() const { return !deleted_.empty() && deleted_.top() >= frame_.first_cell; }

  vm::Thread& thread_;
  /// At first the thread's own, for code that no native method has called.
  Frame frame_{};
  /// Those that PushLocalFrame has covered.
  std::vector<Frame> outer_frames_;
  /// Cells to use again, so that a loop which makes and deletes references does not grow the stack.
  std::priority_queue<vm::HandleStack::Mark> deleted_;
};

}  // namespace godwit::classlib

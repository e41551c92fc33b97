// Java method activations, innermost first, whichever tier runs them and whether or not they were inlined.
//
// The thread is the current one, or is stopped by a pause or a handshake. Walking reaches no safepoint.
#pragma once

#include "base/function_ref.h"
#include "vm/classes/member.h"
#include "vm/code/compiled/position.h"
#include "vm/code/liveness.h"
#include "vm/frames/frame_walker.h"
#include "vm/objects/handle.h"

namespace godwit::vm {

class Thread;

enum class Tier : std::uint8_t { kInterpreted, kCompiled, kInlined, kNative };

struct Activation {
  Method* method;
  Bci bci;  // -1 for kNative.
  Tier tier;
};

/// Of a native or an interpreted frame. The second is at `op`, or if that is null, at the operation that it has saved.
Activation activation_of(const Frame& frame, const Op* op = nullptr);
Activation activation_of(const CompiledCode& code, Position position);

struct LocalValue {
  ValueKind kind;
  Word bits;  // As in value.h.
};

/// Stays valid, across safepoints too, for as long as the frames that it has yet to visit exist.
class StackWalker {
 public:
  /// Of the Java thread that is current there: a mounted virtual thread's walk ends where its carrier's frames begin.
  explicit StackWalker(const Thread& thread) : frames_(thread, Frame::top(thread), nullptr) {}
  explicit StackWalker(const FrameWalker& frames) : frames_(frames) {}

  /// Moves to the first or the next activation. False if there is none.
  bool next();
  const Activation& activation() const { return activation_; }

  const Frame& frame() const { return frames_.frame(); }
  /// Null in a native frame.
  Body* body() const;

  /// Nothing unless the variable is live. An object that the compiler has removed reads as null.
  std::optional<LocalValue> local(int local) const;
  /// The reference in a local variable, or null if the method will not read it again.
  Object* reference_in_local(int local) const;
  /// Gives a live variable another value of its kind. Returns false for a frame that is compiled or frozen.
  bool set_local(int local, Word bits);

 private:
  FrameWalker frames_;
  Position position_{};  // In a compiled frame.
  Activation activation_{};
};

/// Visits each non-null reference in the thread's Java frames, and in the registers saved for them.
void visit_frame_roots(const Thread& thread, FunctionRef<void(Object*&)> visit);

}  // namespace godwit::vm

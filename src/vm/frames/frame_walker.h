// The frames that belong to a Java thread or a continuation, whether they are on a machine stack or frozen.
#pragma once

#include <optional>

#include "vm/frames/continuations/frozen_stack.h"

namespace godwit::vm {

struct MountedContinuation;

/// Leaves out calls from C++, and the frames of enterSpecial. Never goes on from a virtual thread into its carrier.
class FrameWalker {
 public:
  /// From `newest`, a frame of the thread. Ends with the frames of `last`, if that is not null.
  FrameWalker(const Thread& thread, const Frame& newest, const MountedContinuation* last);
  /// The frames of the platform thread, without those of a virtual thread that it carries.
  static FrameWalker of_carrier(const Thread& thread);
  /// The frames of a continuation that is not running. Makes a handle.
  static FrameWalker of_unmounted(Handle continuation);

  /// Makes the walk end where it would have to read the heap.
  void avoid_heap() { avoids_heap_ = true; }

  /// Moves to the first or the next frame. False if there is none.
  bool next();
  const Frame& frame() const { return frozen_frame_ ? *frozen_frame_ : frame_; }

  bool is_frozen() const { return frozen_frame_.has_value(); }

  /// The reference that a word of the present frame holds.
  Object* reference_in(Word word) const;

 private:
  FrameWalker() = default;

  void enter_frozen_frames();

  Frame frame_{nullptr, nullptr, false};
  bool has_visited_frame_ = false;
  bool avoids_heap_ = false;
  /// The next one that the walk will leave.
  const MountedContinuation* continuation_ = nullptr;
  const MountedContinuation* last_ = nullptr;

  // While these last, `frame_` waits.
  Handle frozen_continuation_;
  FrozenFrames frozen_frames_;
  std::optional<Frame> frozen_frame_;
};

}  // namespace godwit::vm

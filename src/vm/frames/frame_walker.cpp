#include "vm/frames/frame_walker.h"

#include "vm/frames/continuations/continuation.h"

namespace godwit::vm {

FrameWalker::FrameWalker(const Thread& thread, const Frame& newest, const MountedContinuation* last)
    : frame_(newest), continuation_(thread.frames.continuation), last_(last) {}

FrameWalker FrameWalker::of_carrier(const Thread& thread) {
  FrameWalker walker(thread, Frame::top(thread), nullptr);
  if (const MountedContinuation* carried = find_virtual_continuation(thread)) {
    while (walker.frame_.sp() != carried->sp) walker.frame_ = walker.frame_.caller();
    walker.has_visited_frame_ = true;
    walker.continuation_ = carried->outer;
  }
  return walker;
}

FrameWalker FrameWalker::of_unmounted(Handle continuation) {
  FrameWalker walker;
  if (Object* chunk = FrozenStack::chunk_of(continuation.get())) {
    const FrozenStack frozen(chunk);
    walker.frozen_continuation_ = continuation;
    walker.frozen_frames_ = {Handle(frozen.words()), frozen.word_count()};
  }
  return walker;
}

bool FrameWalker::next() {
  for (;;) {
    if (!frozen_frames_.is_done()) [[unlikely]] {
      frozen_frame_ = frozen_frames_.next();
      return true;
    }
    frozen_frame_.reset();
    if (frame_.kind() == Frame::Kind::kEnd) return false;
    if (std::exchange(has_visited_frame_, true)) frame_.go_to_caller();
    if (continuation_ != nullptr && frame_.sp() == continuation_->sp) {
      enter_frozen_frames();
    } else if (frame_.kind() != Frame::Kind::kEntry) {
      return frame_.kind() != Frame::Kind::kEnd;
    }
  }
}

void FrameWalker::enter_frozen_frames() {
  const MountedContinuation& left = *std::exchange(continuation_, continuation_->outer);
  const std::size_t count = left.frozen_count.load(std::memory_order_acquire);
  const bool gives_up = avoids_heap_ && count != 0;
  if (gives_up || left.is_virtual || &left == last_) frame_ = {nullptr, nullptr, false};
  if (gives_up) return;
  frozen_continuation_ = left.object;
  frozen_frames_ = {left.frozen_words, count};
}

Object* FrameWalker::reference_in(Word word) const {
  if (!frozen_frame_) return pointer_to<Object>(word);
  return FrozenStack(FrozenStack::chunk_of(frozen_continuation_.get())).reference_in(word);
}

}  // namespace godwit::vm

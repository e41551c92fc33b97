#include "jfr/events/stack.h"

#include "base/non_reentrant.h"
#include "vm/code/compiled/code_cache.h"
#include "vm/frames/continuations/continuation.h"
#include "vm/frames/x64/machine.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {
namespace {

bool is_return_address(Word frame) { return (frame & kReturnAddressMark) == kReturnAddressMark; }

Word raw_frame(const vm::Frame& frame, const vm::Op* op = nullptr) {
  if (frame.kind() == vm::Frame::Kind::kCompiled) return kReturnAddressMark | frame.pc();
  return pack_frame(vm::activation_of(frame, op));
}

vm::Activation unpack_frame(Word frame) {
  return {pointer_to<vm::Method>(frame & ~kReturnAddressMark & ~kTierMask), static_cast<vm::Bci>(frame >> kBciShift),
          static_cast<vm::Tier>(frame & kTierMask)};
}

}  // namespace

const void* owner_of(Word raw_frame) {
  if (is_return_address(raw_frame)) return vm::find_code(raw_frame & ~kReturnAddressMark);
  return unpack_frame(raw_frame).method->holder;
}

void for_each_activation(RawStack stack, FunctionRef<bool(const vm::Activation&)> visit) {
  if (stack.empty()) return;
  std::size_t seen = 0;
  const auto skip_or_visit = [&](const vm::Activation& each) { return seen++ < stack.front() || visit(each); };
  for (const Word frame : stack.subspan(1)) {
    const bool goes_on = is_return_address(frame)
                             ? vm::for_each_activation_at(frame & ~kReturnAddressMark, skip_or_visit)
                             : skip_or_visit(unpack_frame(frame));
    if (!goes_on) return;
  }
}

void Stack::capture_current(std::size_t skipped) {
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread != nullptr && !thread->is_safe()) capture(*thread, skipped);
}

void Stack::capture(const vm::Thread& thread, std::size_t skipped) {
  GW_ASSERT(skipped <= kMostSkipped);
  words_[0] = skipped;
  size_ = 1;
  add_frames(thread, thread.frames.anchor.load(std::memory_order_relaxed), !NonReentrantScope::is_active());
}

bool Stack::capture_interrupted(const vm::Thread& thread, const ucontext_t& context) {
  words_[0] = 0;
  size_ = 1;
  const vm::Interruption found = vm::interruption_of(thread, context);
  if (found.link == nullptr) return false;
  if (found.running) words_[size_++] = raw_frame(*found.running, found.op);
  add_frames(thread, found.link, found.may_read_heap);
  return true;
}

void Stack::add_frames(const vm::Thread& thread, Word* link, bool may_read_heap) {
  const vm::JavaEntry* entry = thread.frames.entry;
  const Word* boundary = thread.frames.continuation == nullptr ? nullptr : thread.frames.continuation->sp;
  // One frame more than `max_depth` is kept, to show that the stack was cut short.
  const std::size_t limit = max_depth + words_[0] + 2;
  std::size_t size = size_;
  // Up to the first call from C++ or continuation, the frames simply lie one above the other.
  for (; link != nullptr && link + 1 != boundary && size < limit; ++size) {
    if (const std::size_t step = vm::step_at(*link); step != 0) {
      words_[size] = kReturnAddressMark | *link;
      link += step;
      continue;
    }
    const vm::Frame frame(link, entry, false);
    if (frame.kind() == vm::Frame::Kind::kEntry || frame.kind() == vm::Frame::Kind::kEnd) break;
    words_[size] = raw_frame(frame);
    link = frame.end();
  }
  vm::FrameWalker frames(thread, vm::Frame(link, entry, false), nullptr);
  if (!may_read_heap) frames.avoid_heap();
  while (size < limit && frames.next()) words_[size++] = raw_frame(frames.frame());
  size_ = size;
}

}  // namespace godwit::jfr

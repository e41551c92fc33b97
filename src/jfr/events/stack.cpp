#include "jfr/events/stack.h"

#include "base/non_reentrant.h"
#include "vm/classes/unloading/unloading.h"
#include "vm/code/code_cache.h"
#include "vm/code/compiled_code.h"
#include "vm/frames/continuation.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {
namespace {

std::atomic<std::uint64_t> code_epoch = 0;

/// The compiled frames of a thread's last walk, by their depth. Finding a frame's size takes a chain of loads that must
/// end before the next frame can be found. A guess that is only checked lets the processor work on many frames at once.
struct LastWalk {
  struct Step {
    Address pc;
    std::size_t words;
  };

  std::array<Step, 64> steps{};
  std::uint64_t epoch = 0;

  static LastWalk& of_this_thread() {
    [[maybe_unused]] static const bool is_listening = [] {
      Channel<vm::FreeingMetadata>::subscribe([](const vm::FreeingMetadata& /*event*/) { ++code_epoch; });
      return true;
    }();
    static thread_local const auto walk = std::make_unique<LastWalk>();
    if (const std::uint64_t now = code_epoch; walk->epoch != now) *walk = {.epoch = now};
    return *walk;
  }
};

Word raw_frame(const vm::Frame& frame) {
  using enum vm::Frame::Kind;
  if (frame.kind() == kCompiled) return kReturnAddressMark | frame.pc();
  if (frame.kind() == kNative) return pack_frame({&frame.native_method(), -1, vm::Tier::kNative});
  const auto [op, body] = frame.interpreted();
  return pack_frame({body->method, body->bci_of(body->code.index_of(op)), vm::Tier::kInterpreted});
}

bool expand(Word frame, FunctionRef<bool(const vm::Activation&)> visit) {
  if ((frame & kReturnAddressMark) != kReturnAddressMark) {
    return visit({pointer_to<vm::Method>(frame & ~kReturnAddressMark & ~kTierMask),
                  static_cast<vm::Bci>(frame >> kBciShift), static_cast<vm::Tier>(frame & kTierMask)});
  }
  const Address pc = frame & ~kReturnAddressMark;
  const vm::CompiledCode& code = *vm::find_code(pc);
  for (vm::Position position = code.safepoint_at(pc).position;; position = code.scopes[position.scope].call) {
    const vm::Body& body = *code.scopes[position.scope].body;
    const bool is_inlined = position.scope != 0;
    if (!visit({body.method, body.bci_of(position.op), is_inlined ? vm::Tier::kInlined : vm::Tier::kCompiled}))
      return false;
    if (!is_inlined) return true;
  }
}

}  // namespace

void for_each_activation(RawStack stack, FunctionRef<bool(const vm::Activation&)> visit) {
  if (stack.empty()) return;
  std::size_t seen = 0;
  for (const Word frame : stack.subspan(1)) {
    if (!expand(frame, [&](const vm::Activation& each) { return seen++ < stack.front() || visit(each); })) return;
  }
}

void Stack::capture_current(std::size_t skipped) {
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread != nullptr && !thread->is_safe()) capture(*thread, skipped);
}

void Stack::capture(const vm::Thread& thread, std::size_t skipped) {
  GW_ASSERT(skipped <= kMostSkipped);
  words_[0] = skipped;
  // Up to the first call from C++ or continuation, the frames simply lie one above the other.
  const vm::JavaEntry* entry = thread.frames.entry;
  const Word* boundary = thread.frames.continuation == nullptr ? nullptr : thread.frames.continuation->sp;
  LastWalk& last = LastWalk::of_this_thread();
  const std::size_t limit = max_depth + skipped + 2;
  std::size_t size = 1;
  Word* link = thread.frames.anchor.load(std::memory_order_relaxed);
  for (; link != nullptr && link + 1 != boundary && size < limit; ++size) {
    LastWalk::Step& step = last.steps[size % last.steps.size()];
    if (step.pc == *link) {
      words_[size] = kReturnAddressMark | step.pc;
      link += step.words;
      continue;
    }
    const vm::Frame frame(link, entry, false);
    if (frame.kind() == vm::Frame::Kind::kEntry || frame.kind() == vm::Frame::Kind::kEnd) break;
    words_[size] = raw_frame(frame);
    if (frame.kind() == vm::Frame::Kind::kCompiled) step = {frame.pc(), static_cast<std::size_t>(frame.end() - link)};
    link = frame.end();
  }
  size_ = size;
  if (size == limit) return;
  vm::FrameWalker frames(thread, vm::Frame(link, entry, false), nullptr);
  if (NonReentrantScope::is_active()) frames.avoid_heap();
  while (frames.next() && push_raw(raw_frame(frames.frame()))) {
  }
}

}  // namespace godwit::jfr

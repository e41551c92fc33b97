#include "jfr/events/stack.h"

#include "base/non_reentrant.h"
#include "vm/code/code_cache.h"
#include "vm/code/compiled_code.h"
#include "vm/threads/thread.h"

namespace godwit::jfr {
namespace {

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

[[gnu::flatten]] void Stack::capture(const vm::Thread& thread, std::size_t skipped) {
  GW_ASSERT(skipped <= kMostSkipped);
  size_ = 1;
  words_[0] = skipped;
  vm::FrameWalker frames(thread, vm::Frame::top(thread), nullptr);
  if (NonReentrantScope::is_active()) frames.avoid_heap();
  while (frames.next() && push_raw(raw_frame(frames.frame()))) {
  }
}

}  // namespace godwit::jfr

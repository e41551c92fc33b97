#include "vm/frames/continuations/continuation.h"

#include <algorithm>

#include "vm/code/body.h"
#include "vm/code/entry_points.h"
#include "vm/events.h"
#include "vm/frames/entry_scope.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/known.h"
#include "vm/threads/monitors/monitors.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kContinuation = "jdk/internal/vm/Continuation";

constinit KnownMethod continuation_enter{kContinuation, "enter", "(Ljdk/internal/vm/Continuation;Z)V"};
constinit KnownField<Object*> continuation_scope{kContinuation, "scope"};
constinit KnownMethod unsafe_throw{"jdk/internal/misc/Unsafe", "throwException", "(Ljava/lang/Throwable;)V"};

std::span<Word> own_locks(const MountedContinuation& continuation) {
  const LockStack& locks = continuation.thread.locks;
  return {locks.base + std::min(continuation.lock_depth, locks.depth()), locks.top};
}

/// Whether it has entered a monitor that the frames around it hold, which cannot move with it.
bool shares_a_monitor(const MountedContinuation& continuation) {
  if (continuation.lock_depth == 0) return false;
  const std::span<Word> own = own_locks(continuation);
  return std::ranges::any_of(own, [&](Word entry) {
    return (entry & LockStack::kRecursive) != 0 &&
           std::find(continuation.thread.locks.base, own.data(), entry & ~LockStack::kRecursive) != own.data();
  });
}

/// Frames that were within the limit on one carrier may start a little deeper on the next, so they get some credit.
void require_stack(const Thread& thread, const void* top, std::size_t words) {
  if (address_of(top) + Thread::kStackReserve / 4 < thread.stack_limit + words * kWordSize) {
    throw_object(make_stack_overflow_error());
  }
}

FrozenStack frozen_stack_of(const MountedContinuation& continuation) {
  return FrozenStack(FrozenStack::chunk_of(continuation.object.get()));
}

template <typename... Args>
Word call_inside(MountedContinuation& continuation, Method& method, Args... arguments) {
  Thread& thread = continuation.thread;
  std::size_t index = 0;
  ((thread.arguments[index++] = to_word(arguments)), ...);
  const EntryScope entry(thread, &continuation);
  return pointer_to<Word(Thread*, Method*)>(entry_points().call_java)(&thread, &method);
}

/// Thaws the newest frames, and goes on as if their callee had returned `result`, or thrown what the thread holds.
Word run_segment(MountedContinuation& continuation, Word result) {
  Thread& thread = continuation.thread;
  const EntryPoints& points = entry_points();
  // It throws from a native frame, whose caller is not expected to have its arguments any more.
  Method* thrower = thread.thrown != nullptr ? &unsafe_throw.get() : nullptr;
  GW_CHECK(thrower == nullptr || prepare(*thrower));
  FrozenStack frozen = frozen_stack_of(continuation);
  const auto [kind, words] = frozen.thaw();
  continuation.frozen_count.store(frozen.word_count(), std::memory_order_relaxed);
  Address target =
      kind == SegmentKind::kRegistersAndFrames ? points.restore_and_return_to_frames : points.return_to_frames;
  if (kind == SegmentKind::kFrames && words.front() == points.native_return)
    target = points.native_return;  // It drops that address itself.
  if (thrower != nullptr) {
    target = thrower->entry;
    result = address_of(thrower);
  }
  Method thaw{};
  thaw.entry.store(points.call_frames, std::memory_order_relaxed);
  return call_inside(continuation, thaw, words.data(), std::exchange(thread.thrown, nullptr), words.size(), result,
                     target);
}

void resume(MountedContinuation& continuation) {
  Thread& thread = continuation.thread;
  FrozenStack frozen = frozen_stack_of(continuation);
  require_stack(thread, __builtin_frame_address(0), frozen.word_count());
  Waiter* waiter = frozen.waiter();
  if (waiter != nullptr && !try_to_acquire_for(*waiter)) return;

  if (frozen.newest_kind() == SegmentKind::kLocks) {
    for (const Word entry : frozen.thaw().words) thread.locks.push(entry);
  }
  continuation.frozen_words = Handle(frozen.words());
  continuation.frozen_count.store(frozen.word_count(), std::memory_order_release);
  if (waiter != nullptr) {
    frozen.set_waiter(nullptr);
    finish_blocking(*waiter);
  }
  Word result = 0;
  while (!continuation.has_yielded && continuation.frozen_count != 0) result = run_segment(continuation, result);
}

}  // namespace

MountedContinuation::MountedContinuation(Handle continuation, bool is_virtual_thread)
    : object(continuation), is_virtual(is_virtual_thread) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.frames.continuation = this;
}

MountedContinuation::~MountedContinuation() { thread.frames.continuation = outer; }

Object* MountedContinuation::scope() const { return continuation_scope.get(object.get()); }

void run_continuation(Handle continuation, bool resumes, bool is_virtual) {
  MountedContinuation mounted(continuation, is_virtual);
  if (resumes) {
    resume(mounted);
  } else {
    call_inside(mounted, continuation_enter.get(), continuation, false);
  }
  // A thread that ends gives up the monitors that JNI entered.
  while (is_virtual && !own_locks(mounted).empty()) {
    GW_CHECK(monitor_exit(LockStack::object_in(own_locks(mounted).back())));
  }
  if (mounted.thread.thrown != nullptr) throw JavaException{};
}

Pin yield_continuation() {
  Thread& thread = Thread::current();
  MountedContinuation& continuation = *thread.frames.continuation;
  const Pin pin = find_pin(continuation);
  if (pin == Pin::kNone) {
    Suspension(Frame::top(thread).caller()).carry_out(nullptr);
  } else if (MountedContinuation* own = find_virtual_continuation(thread);
             own != nullptr && Channel<VirtualThreadPinned>::wanted()) {
    own->pinned_at = monotonic_now();
  }
  return pin;
}

Pin find_pin(const MountedContinuation& last) {
  const JavaFrames& frames = last.thread.frames;
  const JavaEntry* entry = frames.entry;
  for (const MountedContinuation* each = frames.continuation; each != last.outer; each = each->outer) {
    if (each->critical_sections != 0) return Pin::kCriticalSection;
    if (entry->continuation != each) return Pin::kNativeFrame;
    if (shares_a_monitor(*each)) return Pin::kMonitor;
    entry = entry->previous;
  }
  return Pin::kNone;
}

MountedContinuation* find_continuation(const Thread& thread, Object* scope) {
  MountedContinuation* each = thread.frames.continuation;
  while (each != nullptr && each->scope() != scope) each = each->outer;
  return each;
}

MountedContinuation* find_virtual_continuation(const Thread& thread) {
  MountedContinuation* each = thread.frames.continuation;
  while (each != nullptr && !each->is_virtual) each = each->outer;
  return each;
}

Suspension::Suspension(const Frame& first)
    : continuation_(*Thread::current().frames.continuation),
      freezer_(continuation_.object, first, own_locks(continuation_)) {
  // The checks in Java frames have not counted the frozen ones.
  const std::size_t frozen = continuation_.frozen_count.load(std::memory_order_relaxed);
  if (frozen != 0 && address_of(first.sp()) < continuation_.thread.stack_limit + frozen * kWordSize) {
    throw_object(make_stack_overflow_error());
  }
}

void Suspension::carry_out(Waiter* waiter) {
  Thread& thread = continuation_.thread;
  freezer_.freeze().set_waiter(waiter);
  thread.locks.top = own_locks(continuation_).data();
  continuation_.has_yielded = true;
  thread.frames.transfer = {freezer_.boundary().pc(), freezer_.boundary().sp()};
}

}  // namespace godwit::vm

#include "vm/frames/call.h"

#include <algorithm>

#include "vm/classes/resolution.h"
#include "vm/code/entry_points.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

Word call_java(Method& method, std::span<const Word> arguments) {
  Thread& thread = Thread::current();
  JavaFrames& frames = thread.frames;
  // Java frames check for themselves, but a native method can recurse through JNI without any.
  if (address_of(__builtin_frame_address(0)) < thread.stack_limit) throw_object(make_stack_overflow_error());
  std::copy(arguments.begin(), arguments.end(), thread.arguments.begin());
  const Handle earlier = thread.thrown != nullptr ? take_thrown() : Handle();

  // In this order, so that a signal handler never pairs an anchor with the wrong entry.
  const JavaEntry entry{frames.entry, frames.anchor.load(std::memory_order_relaxed)};
  frames.anchor.store(nullptr, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  frames.entry = &entry;
  const Word result = pointer_to<Word(Thread*, Method*)>(entry_points().call_java)(&thread, &method);
  frames.entry = entry.previous;
  frames.anchor.store(entry.anchor, std::memory_order_release);

  if (thread.thrown != nullptr) throw JavaException{};
  thread.thrown = earlier.get();
  return result;
}

Word call_virtual(Method& method, std::span<const Word> arguments) {
  if (method.is(Access::kStatic)) return call_java(method, arguments);
  Class& receiver = Class::of(require_non_null(pointer_to<Object>(arguments.front())));
  if (method.dispatch == Dispatch::kDirect) return call_java(method, arguments);
  // The second form only ever throws here, so the arguments meet no safepoint.
  Method* selected = select_method_or_null(receiver, method);
  return call_java(selected != nullptr ? *selected : select_method(receiver, method), arguments);
}

}  // namespace godwit::vm

#include "vm/frames/call.h"

#include <algorithm>

#include "vm/classes/resolution.h"
#include "vm/code/entry_points.h"
#include "vm/frames/entry_scope.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace godwit::vm {

Word call_java(Method& method, std::span<const Word> arguments) {
  Thread& thread = Thread::current();
  // Java frames check for themselves, but a native method can recurse through JNI without any.
  if (address_of(__builtin_frame_address(0)) < thread.stack_limit) throw_object(make_stack_overflow_error());
  std::ranges::copy(arguments, thread.arguments.begin());
  const Handle earlier = thread.thrown != nullptr ? take_thrown() : Handle();

  Word result = 0;
  {
    const EntryScope entry(thread, nullptr);
    result = pointer_to<Word(Thread*, Method*)>(entry_points().call_java)(&thread, &method);
  }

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

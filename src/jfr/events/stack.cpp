#include "jfr/events/stack.h"

#include "vm/threads/thread.h"

namespace godwit::jfr {

Stack Stack::of_current_thread() {
  Stack stack;
  const vm::Thread* thread = vm::Thread::current_or_null();
  if (thread == nullptr || thread->is_safe()) return stack;
  vm::StackWalker walker(*thread);
  while (walker.next() && stack.push(walker.activation())) {
  }
  return stack;
}

}  // namespace godwit::jfr

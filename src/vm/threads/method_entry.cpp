#include "vm/threads/method_entry.h"

#include <csetjmp>

#include "vm/code/compiled/code_cache.h"
#include "vm/code/entry_points.h"
#include "vm/frames/stack_walker.h"
#include "vm/frames/x64/machine.h"
#include "vm/frames/x64/skip_access.h"
#include "vm/objects/exceptions.h"
#include "vm/threads/thread.h"

namespace godwit::vm {
namespace {

constexpr std::string_view kFaultMessage = "a fault occurred in an unsafe memory access operation";

thread_local sigjmp_buf* guarded_access = nullptr;

/// So few frames fit in the reserve that the one that earned it is near the top.
bool may_use_reserve(const Thread& thread) {
  constexpr int kDeepest = 64;
  StackWalker walker(thread);
  for (int depth = 0; depth < kDeepest && walker.next(); ++depth) {
    if (walker.activation().method->has(Hint::kReservedStackAccess)) return true;
  }
  return false;
}

/// A request for a safepoint stays in place, and answering it sets the new limit.
void set_memory_fault(Thread& thread, bool has_fault) {
  Address limit = thread.usual_poll_limit();
  thread.has_memory_fault = has_fault;
  thread.poll_limit.compare_exchange_strong(limit, thread.usual_poll_limit());
}

bool is_generated_code(Address pc) {
  return find_code(pc) != nullptr || (pc >= entry_points().interpreter_begin && pc < entry_points().interpreter_end);
}

}  // namespace

Object* error_on_entry() {
  Thread& thread = Thread::current();
  const Address sp = address_of(Frame::top(thread).sp());
  if (sp < thread.stack_limit || (sp < thread.stack_limit + Thread::kLockReserve && !may_use_reserve(thread))) {
    return make_stack_overflow_error();
  }
  if (!thread.has_memory_fault) return nullptr;
  set_memory_fault(thread, false);
  return make_exception(errors::kInternal, kFaultMessage);
}

void guard_memory_access(FunctionRef<void()> access) {
  sigjmp_buf way_back;
  if (sigsetjmp(way_back, 0) != 0) throw_new(errors::kInternal, kFaultMessage);
  guarded_access = &way_back;
  access();
  guarded_access = nullptr;
}

bool recover_from_memory_fault(ucontext_t& context) {
  if (guarded_access != nullptr) siglongjmp(*std::exchange(guarded_access, nullptr), 1);
  Thread* thread = Thread::current_or_null();
  if (thread == nullptr || !is_generated_code(state_of(context).pc) || !skip_access(context)) return false;
  set_memory_fault(*thread, true);
  return true;
}

}  // namespace godwit::vm

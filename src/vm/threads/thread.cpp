#include "vm/threads/thread.h"

#include <unistd.h>

#include <algorithm>

#include "base/fatal.h"
#include "vm/counters/invocations.h"
#include "vm/frames/stack_walker.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/parker.h"

namespace godwit::vm {
namespace {

Address lowest_address_of_own_stack() {
  pthread_attr_t attributes;
  GW_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return address_of(lowest);
}

}  // namespace

void LockStack::grow() {
  constexpr std::size_t kFirstSize = 32;
  const std::ptrdiff_t used = top - base;
  storage.resize(std::max(kFirstSize, 2 * storage.size()));
  base = storage.data() + 1;
  top = base + used;
  limit = storage.data() + storage.size();
}

Word* LockStack::find(const Object* object) const {
  for (Word* entry = top; entry-- != base;) {
    if (object_in(*entry) == object) return entry;
  }
  return nullptr;
}

Thread::Thread(Parker& own_parker)
    : Mutator(heap()),
      stack_limit(lowest_address_of_own_stack() + kStackReserve - kLockReserve),
      parker(own_parker),
      os_thread(pthread_self()),
      os_id(gettid()) {
  poll_limit = usual_poll_limit();
  locks.grow();
  if (counts_invocations()) counters.prepare();
}

Thread::~Thread() { parker.release(); }

std::shared_ptr<const ThreadIdentity> Thread::current_identity() const {
  const std::int64_t id = virtual_thread_id.load(std::memory_order_relaxed);
  if (id == 0) return identity();
  return std::make_shared<const ThreadIdentity>(ThreadIdentity{.java_id = id,
                                                               .os_id = 0,
                                                               .name = utf8_of(known::thread_name.get(current_thread)),
                                                               .group_name = "VirtualThreads",
                                                               .is_virtual = true});
}

void Thread::visit_roots(FunctionRef<void(Object*&)> visit) {
  for (Object** field :
       {&current_thread, &carrier_thread, &scoped_value_cache, &thrown, &jni_exception, &awaited_monitor}) {
    if (*field != nullptr) visit(*field);
  }
  for (Word& entry : std::span(locks.base, locks.top)) {
    Object* object = LockStack::object_in(entry);
    visit(object);
    entry = address_of(object) | (entry & LockStack::kRecursive);
  }
  handles.visit(visit);
  visit_frame_roots(*this, visit);
}

}  // namespace godwit::vm

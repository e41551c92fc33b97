#include "classlib/system/continuations.h"

#include "classlib/system/registration.h"
#include "vm/code/routines.h"
#include "vm/events.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/virtual_thread.h"

namespace godwit::classlib {
namespace {

using vm::kBuiltin;
using vm::MountedContinuation;
using vm::Object;
using vm::Thread;

bool is_supported() { return true; }

// Outside a continuation there is nothing to pin.

void pin() {
  if (MountedContinuation* innermost = Thread::current().frames.continuation) ++innermost->critical_sections;
}

void unpin() {
  MountedContinuation* innermost = Thread::current().frames.continuation;
  if (innermost == nullptr) return;
  if (innermost->critical_sections == 0) vm::throw_new(vm::errors::kIllegalState, "Not pinned");
  --innermost->critical_sections;
}

vm::Pin pin_in_scope(Object* scope) {
  const MountedContinuation* last = vm::find_continuation(Thread::current(), scope);
  return last == nullptr ? vm::Pin::kNone : vm::find_pin(*last);
}

void post_pinned_event(Object* operation) {
  MountedContinuation* own = vm::find_virtual_continuation(Thread::current());
  vm::report_pinning(vm::utf8_of(operation), std::exchange(own->pinned_at, 0));
}

// Compiled code calls these several times in each switch.

bool ignore() { return true; }

bool pin_quickly() {
  pin();
  return true;
}

vm::Done unpin_quickly() {
  MountedContinuation* innermost = Thread::current().frames.continuation;
  if (innermost != nullptr && innermost->critical_sections == 0) return std::nullopt;
  unpin();
  return true;
}

bool set_scoped_value_cache(Object* cache) {
  Thread::current().scoped_value_cache = cache;
  return true;
}

void register_routines() {
  for (const std::string_view name : {"notifyJvmtiMount", "notifyJvmtiUnmount", "notifyJvmtiDisableSuspend"}) {
    vm::register_routine("java/lang/VirtualThread", name, "", vm::kRoutine<ignore>);
  }
  vm::register_routine("jdk/internal/vm/Continuation", "pin", "", vm::kRoutine<pin_quickly>);
  vm::register_routine("jdk/internal/vm/Continuation", "unpin", "", vm::kRoutine<unpin_quickly>);
  vm::register_routine("java/lang/Thread", "setScopedValueCache", "", vm::kRoutine<set_scoped_value_cache>);
}

template <typename Event>
void announce() {
  publish([] { return Event{&Thread::current()}; });
}

}  // namespace

void register_continuation_builtins() {
  register_routines();
  register_builtins("jdk/internal/vm/ContinuationSupport", {{"isSupported0", kBuiltin<is_supported>}});
  register_builtins("jdk/internal/vm/Continuation", {
                                                        {"registerNatives", do_nothing},
                                                        {"enterSpecial", kBuiltin<vm::run_continuation>},
                                                        {"doYield", kBuiltin<vm::yield_continuation>},
                                                        {"pin", kBuiltin<pin>},
                                                        {"unpin", kBuiltin<unpin>},
                                                        {"isPinned0", kBuiltin<pin_in_scope>},
                                                    });
  register_builtins("java/lang/VirtualThread",
                    {
                        {"registerNatives", do_nothing},
                        {"notifyJvmtiStart", kBuiltin<announce<vm::VirtualThreadStarted>>},
                        {"notifyJvmtiEnd", kBuiltin<announce<vm::VirtualThreadEnding>>},
                        {"notifyJvmtiMount", do_nothing},
                        {"notifyJvmtiUnmount", do_nothing},
                        {"notifyJvmtiDisableSuspend", do_nothing},
                        {"postPinnedEvent", kBuiltin<post_pinned_event>},
                        {"takeVirtualThreadListToUnblock", kBuiltin<vm::take_threads_to_unblock>},
                    });
}

}  // namespace godwit::classlib
